package opencode

import (
	"path/filepath"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

// withSettings writes files below a new working directory, and returns OpenCode's folder in it.
func withSettings(t *testing.T, files map[string]string) (home string) {
	root := t.TempDir()
	t.Chdir(root)
	t.Setenv("XDG_CONFIG_HOME", root)
	for name, text := range files {
		kit.Write(filepath.Join(root, name), text)
	}
	return filepath.Join(root, "opencode")
}

func TestModeCheckFollowsTheLastRuleForCommands(t *testing.T) {
	const asking = `{"permission":{"bash":"ask"}}`
	for _, c := range []struct {
		user, project string
		status        agent.Status
		says          string
	}{
		{user: asking, status: agent.OK},
		{project: asking, status: agent.OK},
		{user: `{"permission":"ask"}`, status: agent.OK},
		{user: `{"permission":{"*":"ask","bash":{"ls *":"allow"}}}`, status: agent.OK},
		{user: `{"permissions":[{"action":"shell","resource":"*","effect":"ask"}]}`, status: agent.OK},
		{user: "\uFEFF{\r\n\"permission\": \"ask\", // mine\r\n} // the end", status: agent.OK},
		{status: agent.Warn, says: "opencode/opencode.json"},
		{user: `{"permission":{"edit":"ask"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":"ask","*":"allow"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":{"rm *":"ask","*":"allow"}}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permissions":[{"action":"shell","resource":"*","effect":"ask"},{"action":"*","resource":"*","effect":"allow"}]}`, status: agent.Warn, says: neverAsks},
		{user: asking, project: `{"permission":"allow"}`, status: agent.Warn, says: ".opencode/opencode.jsonc"},
		{user: `{"permission":`, status: agent.Warn, says: "repair the file"},
	} {
		finding := checkMode(withSettings(t, map[string]string{"opencode/opencode.json": c.user, ".opencode/opencode.jsonc": c.project}))
		kit.Equal(t, "user "+c.user+", project "+c.project, finding.Status, c.status)
		kit.Contains(t, finding.Message, c.says)
	}
}

func TestModeFixOverridesNoRule(t *testing.T) {
	const (
		fresh  = "{\n  \"permission\": {\n    \"bash\": \"ask\",\n    \"edit\": \"ask\"\n  }\n}\n"
		none   = "(no fix)"
		byHand = "(by hand)"
	)
	for _, c := range []struct{ file, text, want string }{
		{"other.json", "{}", fresh},
		{"config.json", `{"model":"m"}`, fresh},
		{"opencode.json", " \n", fresh},
		{"opencode.jsonc", `{"model":"m"}`, `{"model":"m","permission":{"bash":"ask","edit":"ask"}}`},
		{
			"opencode.json", "\uFEFF{\r\n\t\"a\": 1.0\r\n}",
			"\uFEFF{\r\n\t\"a\": 1.0,\r\n\t\"permission\": {\r\n\t\t\"bash\": \"ask\",\r\n\t\t\"edit\": \"ask\"\r\n\t}\r\n}",
		},
		{"opencode.json", `{"permission":"ask"}`, none},
		{"opencode.json", `[`, none},
		{"opencode.jsonc", "{} // mine", byHand},
		{"opencode.json", `{"permission":{"bash":"deny"}}`, byHand},
		{"opencode.json", `{"tools":{"bash":false}}`, byHand},
		{"config.json", `{"permission":{"edit":"deny"}}`, byHand},
	} {
		withSettings(t, map[string]string{"opencode/" + c.file: c.text})
		got := none
		for _, fix := range (installation{}).ModeFixes(config.Settings{}) {
			got = byHand
			if fix.Change != nil {
				got = string(fix.Change.After)
			}
		}
		kit.Equal(t, c.file+": "+c.text, got, c.want)
	}
}
