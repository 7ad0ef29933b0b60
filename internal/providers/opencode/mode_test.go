package opencode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

// withSettings writes files below a new working directory, and returns OpenCode's folder in it.
func withSettings(t *testing.T, files map[string]string) (home string) {
	root := t.TempDir()
	t.Chdir(root)
	t.Setenv("XDG_CONFIG_HOME", root)
	t.Setenv("PATH", root)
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
		{status: agent.Warn, says: "install opencode --guard"},
		{user: `{"permission":{"edit":"ask"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":"ask","*":"allow"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":{"rm *":"ask","*":"allow"}}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permissions":[{"action":"shell","resource":"*","effect":"ask"},{"action":"*","resource":"*","effect":"allow"}]}`, status: agent.Warn, says: neverAsks},
		{user: asking, project: `{"permission":"allow"}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":"allow","*":"allow"}}`, project: asking, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":{"rm *":"allow","*":"allow"}}}`, project: `{"permission":{"bash":{"rm *":"ask"}}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"*":"ask","bash":"ask"}}`, project: `{"permission":"allow"}`, status: agent.OK},
		{user: asking, project: `{"tools":{"bash":true}}`, status: agent.OK},
		{user: `{"permission":{"bash":"allow","bash":"ask"}}`, status: agent.OK},
		{user: `{"permission":{"bash":"allow","*":"allow","bash":"ask"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":"ask"},"permission":{"edit":"ask"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":{"bash":"ask","ba*":"allow"}}`, status: agent.Warn, says: neverAsks},
		{user: `{"permission":`, status: agent.Warn, says: "repair the file"},
	} {
		finding := checkMode(withSettings(t, map[string]string{"opencode/opencode.json": c.user, ".opencode/opencode.jsonc": c.project}))
		kit.Equal(t, "user "+c.user+", project "+c.project, finding.Status, c.status)
		kit.Contains(t, finding.Message, c.says)
	}
}

func TestOpenCode2PutsAProjectsRulesLast(t *testing.T) {
	home := withSettings(t, map[string]string{
		"opencode/opencode.json": `{"permission":{"bash":"allow","*":"allow"}}`,
		"opencode.json":          `{"permission":{"bash":"ask"}}`,
	})
	program := kit.Write(filepath.Join(t.TempDir(), "opencode"), "#!/bin/sh\necho opencode v2.2.5\n")
	kit.Check(os.Chmod(program, 0o700))
	t.Setenv("PATH", filepath.Dir(program))
	kit.Equal(t, "status", checkMode(home).Status, agent.OK)
}

func TestEveryFolderOfTheProjectCountsInOpenCodesOrder(t *testing.T) {
	withSettings(t, map[string]string{".git/HEAD": "", "a/b/c": ""})
	root := kit.Must(os.Getwd())
	t.Chdir("a/b")
	got := strings.ReplaceAll(strings.Join(projectFolders(), " "), root, ".")
	kit.Equal(t, "folders", got, ". ./a ./a/b ./a/b/.opencode ./a/.opencode ./.opencode")
}
