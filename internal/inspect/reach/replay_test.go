package reach_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/render"
	"approvalbot/test/kit"
)

// A recordedCall is one shell call of a real session. It is only text, and is never run.
type recordedCall struct {
	Session   int    `json:"session"`
	Directory string `json:"cwd"`
	Command   string `json:"command"`
}

// remotes names the two projects that the sessions worked on.
const remotes = "[remote \"a\"]\nurl = https://github.com/entireio/cli\n[remote \"b\"]\nurl = https://github.com/entireio/git-sync\n"

// BenchmarkReplay reports the share of asks that grants save when the widest button is always tapped.
func BenchmarkReplay(b *testing.B) {
	for _, layout := range []string{"no-repository", "repository", "remote"} {
		b.Run(layout, func(b *testing.B) {
			calls := stageCalls(b, layout)
			for b.Loop() {
				b.ReportMetric(100*float64(replay(calls))/float64(len(calls)), "%saved")
			}
		})
	}
}

// stageCalls moves the sessions into a scratch tree that holds their folders and a package.json for each.
func stageCalls(b *testing.B, layout string) (calls []recordedCall) {
	scratch := kit.TempDir(b)
	moved := strings.NewReplacer("/Users/", scratch+"/Users/", "/home/", scratch+"/home/")
	started := map[int]bool{}
	for line := range bytes.Lines(kit.Shared(b, "corpus/agent-commands.jsonl")) {
		var call recordedCall
		if err := json.Unmarshal(line, &call); err != nil {
			b.Fatal(err)
		}
		home := fmt.Sprint(scratch, "/", call.Session)
		call.Directory = home + call.Directory
		call.Command = strings.ReplaceAll(moved.Replace(call.Command), scratch, home)
		if err := os.MkdirAll(call.Directory, 0o700); err != nil {
			b.Fatal(err)
		}
		if !started[call.Session] {
			put(b, call.Directory+"/package.json", manifest)
			if layout != "no-repository" {
				put(b, call.Directory+"/.git/HEAD", "ref: refs/heads/main\n")
			}
			if layout == "remote" {
				put(b, call.Directory+"/.git/config", remotes)
			}
		}
		started[call.Session] = true
		calls = append(calls, call)
	}
	return calls
}

func replay(calls []recordedCall) (saved int) {
	type grant struct {
		session int
		root    string
		family  reach.Family
	}
	granted := map[grant]bool{}
	repeatable := map[recordedCall]bool{}
	for _, call := range calls {
		s := describe(call.Directory, call.Command, 0)
		var needed []grant
		var names []string
		for _, family := range s.Reach.Families {
			needed = append(needed, grant{call.Session, s.Reach.Root, family})
			names = append(names, family.Name)
		}
		covered := len(needed) > 0 && !slices.ContainsFunc(needed, func(g grant) bool { return !granted[g] })
		switch {
		case covered, repeatable[call]:
			saved++
		case len(needed) > 0 && render.FitsLabel("Allow similar: "+strings.Join(names, ", ")):
			for _, g := range needed {
				granted[g] = true
			}
		default:
			repeatable[call] = s.Allowable() && s.Repeatable
		}
	}
	return saved
}
