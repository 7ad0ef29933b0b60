package ownfile_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/ownfile"
	"approvalbot/test/kit"
)

const source = "// A plugin.\nconst hookCommand = [\"approvalbot\"];\nrun(hookCommand);\n"

// An editor agrees to everything, and counts the changes that it makes.
type editor struct {
	agent.Editor

	said    string
	changes int
}

func (e *editor) Say(format string, args ...any) { e.said += fmt.Sprintf(format, args...) }

func (*editor) Confirm(context.Context, string, bool) (bool, error) { return true, nil }

func (e *editor) Apply(_ context.Context, c agent.Change) error {
	if string(c.Before) == string(c.After) {
		return nil
	}
	e.changes++
	if c.After == nil {
		return os.Remove(c.Path)
	}
	return os.WriteFile(c.Path, c.After, 0o600)
}

func setUp(t *testing.T) (ownfile.File, agent.Machine) {
	file := ownfile.File{Agent: "some", Path: filepath.Join(t.TempDir(), "approvalbot.js"), Source: source}
	return file, agent.Machine{Program: kit.Must(os.Executable()), Settings: config.Settings{DataDir: "/data"}}
}

func TestInstallTwiceThenUninstall(t *testing.T) {
	file, machine := setUp(t)
	var e editor
	kit.Check(file.Install(t.Context(), machine, &e))
	kit.Check(file.Install(t.Context(), machine, &e))
	kit.Equal(t, "changes", e.changes, 1)
	kit.Equal(t, "in use", file.InUse(), true)

	kit.Check(file.Uninstall(t.Context(), &e))
	kit.Equal(t, "the file exists", kit.Exists(file.Path), false)
	kit.Check(file.Uninstall(t.Context(), &e))
	kit.Contains(t, e.said, "is not installed")
}

func TestSomeoneElsesFileIsLeftAlone(t *testing.T) {
	file, machine := setUp(t)
	kit.Write(file.Path, source)
	var e editor
	kit.Contains(t, fmt.Sprint(file.Install(t.Context(), machine, &e)), "move it away")
	kit.Check(file.Uninstall(t.Context(), &e))
	kit.Equal(t, "the file", kit.Read(file.Path), source)
	kit.Equal(t, "in use", file.InUse(), false)
}

func TestPathsStayText(t *testing.T) {
	file, machine := setUp(t)
	machine.Program = "/a\"];\n`${b}`\u2028\\"
	kit.Contains(t, string(kit.Must(file.Text(machine))),
		"\nconst hookCommand = [\"/a\\\"];\\n`${b}`\\u2028\\\\\",\"hook\",\"some\",\"--data-dir\",\"/data\"];\nrun(")

	machine.Program = "/\xff"
	_, err := file.Text(machine)
	kit.Contains(t, fmt.Sprint(err), "not UTF-8")
}

func TestExamine(t *testing.T) {
	file, machine := setUp(t)
	exam := agent.Exam{Machine: machine, Absent: agent.Skip}
	kit.Equal(t, "with no file", file.Examine(exam).Status, agent.Skip)

	link := filepath.Join(t.TempDir(), "link")
	kit.Check(os.Symlink(machine.Program, link))
	script := string(kit.Must(file.Text(machine)))
	with := func(old, replacement string) string { return strings.ReplaceAll(script, old, replacement) }
	for _, c := range []struct {
		name, script string
		status       agent.Status
		says         string
	}{
		{"as written", script, agent.OK, "runs this program"},
		{"saved by an editor", "\uFEFF" + with("\n", "\r\n") + "\r\n", agent.OK, "runs this program"},
		{"through a link", with(machine.Program, link), agent.OK, "runs this program"},
		{"blank", "\n", agent.Skip, "no script of ours"},
		{"someone else's", source, agent.Skip, "move it away"},
		{"outdated", with("run(", "start("), agent.Warn, "another version"},
		{"program gone", with(machine.Program, link+"-gone"), agent.Fail, "missing"},
		{"another program", with(machine.Program, "/bin/sh"), agent.Fail, "not this program"},
		{"bare name", with(machine.Program, "sh"), agent.Fail, "not a full path"},
		{"another directory", with(`"/data"`, `"/old"`), agent.Fail, "another data directory"},
		{"another agent", with(`"some"`, `"other"`), agent.Fail, "may not run our hook"},
		{"cut short", script[:40], agent.Fail, "may not run our hook"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Write(file.Path, c.script)
			finding := file.Examine(exam)
			kit.Equal(t, "status", finding.Status, c.status)
			kit.Contains(t, finding.Message, c.says)
		})
	}
}
