package survey

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"approvalbot/internal/approval"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/snapshot"
	"approvalbot/test/kit"
)

type fault int

const (
	fails fault = iota
	runsLate
	passesLimit
)

// A faultyDisk counts its calls, and gives one of them a fault.
type faultyDisk struct {
	realDisk
	calls, at int
	fault     fault
}

// strikes reports the fault of this call, after it has made a late one wait.
func (d *faultyDisk) strikes() (failed, overLimit bool) {
	d.calls++
	if d.calls != d.at {
		return false, false
	}
	if d.fault == runsLate {
		time.Sleep(2 * patience)
	}
	return d.fault == fails, d.fault == passesLimit
}

func (d *faultyDisk) lstat(name string) (unix.Stat_t, error) {
	failed, overLimit := d.strikes()
	stat, err := d.realDisk.lstat(name)
	if failed {
		err = unix.EIO
	}
	if overLimit {
		stat.Size = project.MaxFile + 1
	}
	return stat, err
}

func (d *faultyDisk) readlink(name string) (string, error) {
	failed, overLimit := d.strikes()
	switch {
	case failed:
		return "", unix.EIO
	case overLimit:
		return name, nil
	}
	return d.realDisk.readlink(name)
}

func (d *faultyDisk) list(folder string, most int) ([]fs.DirEntry, error) {
	failed, overLimit := d.strikes()
	switch {
	case failed:
		return nil, unix.EIO
	case overLimit:
		return make([]fs.DirEntry, most), nil
	}
	return d.realDisk.list(folder, most)
}

func (d *faultyDisk) read(name string, seen *unix.Stat_t, size int64) ([]byte, error) {
	if failed, overLimit := d.strikes(); failed || overLimit {
		return nil, unix.EIO
	}
	return d.realDisk.read(name, seen, size)
}

func trappedShop(t *testing.T) scratch {
	return newScratch(t, layout{
		"prod/a":              "",
		"shop/.git/objects/x": "",
		"shop/.git/refs/x":    "",
		"shop/package.json":   `{"scripts":{"test":"vitest","ship":"make up","tidy":"rm -rf out/a","postinstall":"./up.sh"}}`,
		"shop/Makefile":       "all: check up\ncheck:\n\tgo vet ./...\nup:\n\t./up.sh\n",
		"shop/up.sh":          "#!/bin/sh\nssh prod-db true\ngit push --force\n",
		"shop/run":            "#!/bin/sh\ncd ../prod && touch b\n",
		"shop/up.py":          "#!/usr/bin/env python3\n",
		"shop/.env":           "A=1\n",
		"shop/src/a.ts":       "one\n",
		"shop/keys/site.pem":  "",
		"shop/web/.npmrc":     "script-shell=./x\n",
		"shop/out":            "-> ../prod",
		"shop/notes":          "-> .env",

		"shop/node_modules/.bin/eslint": "",
	})
}

var fragments = []string{
	"npm test", "npm run ship", "npm run tidy", "npm install", "make", "make check", "./up.sh", "sh up.sh", "./run", "./up.py", "python3 up.py",
	"cat notes", "cat src/*.ts", "cat */*", "touch out/b", "cd out", "cd src", "cd web", "rg one", "grep -r one src", "grep -r one keys",
	"git status", "git add -A", "git checkout src", "npx eslint src", "ls", "just up", "git push",
}

func anyPayload(t *rapid.T, directory string) []byte {
	cwd := `"cwd":` + kit.JSON(directory)
	if rapid.IntRange(0, 4).Draw(t, "kind") > 0 {
		parts := rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 3).Draw(t, "parts")
		return kit.Bash(strings.Join(parts, " && "), cwd)
	}
	file := rapid.SampledFrom([]string{"src/a.ts", "src/new.ts", "out/a", "notes", "package.json", "up.sh"}).Draw(t, "file")
	tool := rapid.SampledFrom([]string{"Write", "Read"}).Draw(t, "tool")
	return kit.Tool(tool, `{"file_path":`+kit.JSON(directory+"/"+file)+`,"content":"two"}`, cwd)
}

// everyKindOfRoute has a rule for each hint, for a folder and for a host.
func everyKindOfRoute(home scratch) routing.Router {
	hints := (^risk.Hints(0)).Labels()
	text := fmt.Sprintf("[[route]]\ndirectories = %q\napprovals = 2\n[[route]]\nhosts = 'prod-*'\napprovals = 2\n", home.at("prod"))
	for _, hint := range hints {
		text += fmt.Sprintf("[[route]]\nrisk = %q\napprovals = 2\n", hint)
	}
	return routing.Router{Rules: kit.Must(routes.Parse([]byte(text), routes.Choices{Hints: hints})).Rules}
}

func TestAFaultyReadNeverNeedsFewerApproversOrFitsMoreGrants(t *testing.T) {
	home := trappedShop(t)
	router := everyKindOfRoute(home)
	kit.Property(t, "1500", func(t *rapid.T) {
		asked := kit.Must(claude.Read(anyPayload(t, home.at("shop")))).Action
		askWith := func(d *faultyDisk) (r *approval.Request) {
			rapid.SyncTest(t, func(*rapid.T) {
				r = kit.Must(approval.NewRequest(asked, lookAt(d, asked.Subject()).Report(), snapshot.Show{}))
				time.Sleep(time.Minute)
				synctest.Wait()
			})
			return r
		}
		sound := &faultyDisk{}
		before := askWith(sound)
		after := askWith(&faultyDisk{at: rapid.IntRange(1, sound.calls).Draw(t, "call"), fault: fault(rapid.IntRange(0, 2).Draw(t, "fault"))})

		still := router.Matching(after.Subject())
		for _, rule := range router.Matching(before.Subject()) {
			if !slices.ContainsFunc(still, func(other routes.Rule) bool { return other.Line == rule.Line }) {
				t.Fatalf("the route %+v no longer matches", rule)
			}
		}
		was, is := before.Snapshot, after.Snapshot
		sameName := func(a, b reach.Family) bool { return a.Name == b.Name }
		otherFamilies := len(is.Reach.Families) > 0 && !slices.EqualFunc(is.Reach.Families, was.Reach.Families, sameName)
		if is.Repeatable && !was.Repeatable || is.Reach.Edits && !was.Reach.Edits || otherFamilies {
			t.Fatalf("grants reach %+v and repeat %v, where it was %+v and %v", is.Reach, is.Repeatable, was.Reach, was.Repeatable)
		}
	})
}
