package codex

import (
	"path/filepath"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/test/kit"
)

func TestModeFixKeepsEveryOtherByte(t *testing.T) {
	const (
		askMe   = "approvals_reviewer = \"user\"\n"
		profile = "[profiles.ci]\napproval_policy = \"never\"\napprovals_reviewer = \"auto_review\"\n"
		note    = "note = '''\napprovals_reviewer = 'x'\n'''\n"
		byHand  = "(by hand)"
	)
	settings := config.Settings{CodexHome: t.TempDir(), CodexAttach: true}
	path := filepath.Join(settings.CodexHome, "config.toml")
	for _, c := range []struct{ before, want string }{
		{"", askMe},
		{profile, askMe + profile},
		{note, askMe + note},
		{"#:schema x.json\na = 1", "#:schema x.json\n" + askMe + "a = 1"},
		{"# mine\n\n \"approvals_reviewer\"='auto_review' # why\n", "# mine\n\n \"approvals_reviewer\"=\"user\" # why\n"},
		{"\uFEFFapproval_policy = \"never\"\r\n", "\uFEFFapprovals_reviewer = \"user\"\r\napproval_policy = \"on-request\"\r\n"},
		{askMe + `sandbox_mode = "danger-full-access"`, byHand},
		{"approvals_reviewer = 7", byHand},
		{"a = ", byHand},
	} {
		kit.Write(path, c.before)
		fixes := installation{}.ModeFixes(settings)
		if len(fixes) != 1 {
			t.Fatalf("%q: got %v, want one fix", c.before, fixes)
		}
		got := byHand
		if change := fixes[0].Change; change != nil {
			got = string(change.After)
			kit.Write(path, got)
			kit.Equal(t, "fixes left after "+got, len(installation{}.ModeFixes(settings)), 0)
		}
		kit.Equal(t, c.before, got, c.want)
	}
}
