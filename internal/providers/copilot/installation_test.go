package copilot_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/copilot"
	. "approvalbot/test/kit"
)

// An editor takes each suggested answer, as --yes does, unless it opts in.
type editor struct {
	agent.Editor

	optsIn bool
	said   string
}

func (e *editor) Say(format string, args ...any) { e.said += fmt.Sprintf(format+"\n", args...) }

func (*editor) Explain(string, ...any) {}

func (e *editor) Apply(_ context.Context, c agent.Change) error {
	e.Say("%s", c.Summary)
	if c.OptIn && !e.optsIn {
		return agent.ErrDeclined
	}
	if c.After == nil {
		return os.Remove(c.Path)
	}
	Write(c.Path, string(c.After))
	return nil
}

func machine() agent.Machine {
	return agent.Machine{Program: Must(os.Executable()), Settings: config.Settings{DataDir: "/data"}}
}

// withSettings gives Copilot a new folder, and returns the path of its settings.
func withSettings(t *testing.T, text string) string {
	home := t.TempDir()
	t.Setenv("COPILOT_HOME", home)
	return Write(filepath.Join(home, "settings.json"), text)
}

func TestInstallTurnsOnExperimentalModeOnlyForAYesToThat(t *testing.T) {
	const (
		restart = "Restart Copilot"
		byHand  = "run copilot --experimental once"
	)
	for _, c := range []struct{ before, after, says string }{
		{"", "{\n  \"experimental\": true\n}\n", restart},
		{" \n", "{\n  \"experimental\": true\n}\n", restart},
		{`{"experimental":false,"a":1.0}`, `{"experimental":true,"a":1.0}`, restart},
		{"\uFEFF{\r\n\t\"a\": 1\r\n}", "\uFEFF{\r\n\t\"a\": 1,\r\n\t\"experimental\": true\r\n}", restart},
		{`{"experimental":true} // mine`, `{"experimental":true} // mine`, restart},
		{"// mine\n{}", "// mine\n{}", byHand},
		{"{", "{", byHand},
	} {
		settings := withSettings(t, c.before)
		in := copilot.Agent().Installation
		Check(in.Install(t.Context(), machine(), &editor{}))
		Equal(t, "under --yes", Read(settings), c.before)
		Equal(t, "in use", in.InUse(config.Settings{}), true)

		person := &editor{optsIn: true}
		Check(in.Install(t.Context(), machine(), person))
		Contains(t, person.said, "Write the extension for Copilot CLI", c.says)
		Equal(t, "after a yes", Read(settings), c.after)

		Check(in.Uninstall(t.Context(), machine(), person))
		Equal(t, "in use after uninstall", in.InUse(config.Settings{}), false)
		Equal(t, "after uninstall", Read(settings), c.after)
	}
}

func TestChecks(t *testing.T) {
	const (
		on      = `{"experimental":true}`
		consent = `{"locations":{"/shop":{"tool_approvals":[{"kind":"extension-permission-access","extensionName":"user:approvalbot"}]}}}`
		sound   = "hooks ok, experimental ok, consent ok, mode ok"
	)
	for _, c := range []struct{ settings, saved, want string }{
		{on, consent, sound},
		{"\uFEFF// mine\r\n{\r\n\"experimental\": true,\r\n}\r\n", "\uFEFF" + consent + "\r\n", sound},
		{"", "", "hooks ok, experimental fail, consent warn, mode ok"},
		{on, strings.Replace(consent, "user:", "project:", 1), "hooks ok, experimental ok, consent warn, mode ok"},
		{on, "[", "hooks ok, experimental ok, consent warn, mode ok"},
		{`{"experimental":true,"defaultPermissionMode":"allow-all"}`, consent, "hooks ok, experimental ok, consent ok, mode warn"},
		{`{"experimental":"true"}`, consent, "hooks ok, experimental fail"},
	} {
		home := filepath.Dir(withSettings(t, c.settings))
		Write(filepath.Join(home, "permissions-config.json"), c.saved)
		in := copilot.Agent().Installation
		Check(in.Install(t.Context(), machine(), &editor{}))
		var got []string
		for _, finding := range in.Examine(t.Context(), agent.Exam{Machine: machine()}) {
			got = append(got, fmt.Sprintf("%s %s", finding.Check, finding.Status))
		}
		Equal(t, c.settings+" and "+c.saved, strings.Join(got, ", "), c.want)
	}
}
