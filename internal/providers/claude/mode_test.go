package claude

import (
	"path/filepath"
	"testing"

	"approvalbot/test/kit"
)

func TestModeFixChangesOnlyTheUsersFile(t *testing.T) {
	const (
		asks   = `{"permissions":{"defaultMode":"default"}}`
		never  = `{"permissions":{"defaultMode":"dontAsk"}}`
		sound  = "(no fix)"
		byHand = "(by hand)"
	)
	for _, c := range []struct{ user, project, managed, want string }{
		{want: "{\n  \"permissions\": {\n    \"defaultMode\": \"default\"\n  }\n}\n"},
		{user: never, want: asks},
		{user: `{"permissions":{"deny":["Bash"]}}`, want: `{"permissions":{"deny":["Bash"],"defaultMode":"default"}}`},
		{
			user: "\uFEFF{\r\n\t\"a\": 1.0\r\n}",
			want: "\uFEFF{\r\n\t\"a\": 1.0,\r\n\t\"permissions\": {\r\n\t\t\"defaultMode\": \"default\"\r\n\t}\r\n}",
		},
		{user: never, project: asks, want: asks},
		{user: asks, project: never, want: sound},
		{user: `{"permissions":{"defaultMode":"acceptEdits"}}`, want: sound},
		{user: never, managed: asks, want: sound},
		{user: asks, managed: never, want: byHand},
		{user: `{"permissions":[]}`, want: byHand},
	} {
		root := t.TempDir()
		t.Chdir(root)
		kit.Write(filepath.Join(root, "home", "settings.json"), c.user)
		kit.Write(filepath.Join(root, ".claude", "settings.json"), c.project)
		kit.Write(filepath.Join(root, "etc", "managed-settings.json"), c.managed)
		got := sound
		for _, fix := range modeFixes(readLayers(filepath.Join(root, "home"), filepath.Join(root, "etc"))) {
			got = byHand
			if fix.Change != nil {
				got = string(fix.Change.After)
			}
		}
		kit.Equal(t, "user "+c.user+", project "+c.project+", managed "+c.managed, got, c.want)
	}
}
