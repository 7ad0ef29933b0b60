package agents

import (
	"encoding/json"
	"fmt"
	"path/filepath"
)

// HookClaude replaces Claude Code's user settings with ones that run program on events.
func (m *Machine) HookClaude(program string, args []string, events ...string) {
	m.t.Helper()
	// Even an empty list of arguments keeps program from going through a shell.
	handler := hookHandler{Type: "command", Command: program, Args: append([]string{}, args...)}
	m.writeFile(filepath.Join(m.Home, ".claude", "settings.json"), hooksFile(handler, events))
}

// HookCodex replaces Codex's hooks with ones that run the shell command on
// events, and has Codex record them as trusted.
func (m *Machine) HookCodex(command string, events ...string) {
	m.t.Helper()
	m.writeFile(filepath.Join(m.CodexHome(), "hooks.json"), hooksFile(hookHandler{Type: "command", Command: command}, events))

	server := m.startAppServer()
	defer server.stop()
	var listed struct {
		Data []struct {
			Hooks []struct {
				Key         string `json:"key"`
				CurrentHash string `json:"currentHash"`
			} `json:"hooks"`
		} `json:"data"`
	}
	list := server.call("hooks/list", fmt.Sprintf(`{"cwds":[%s]}`, toJSON(m.Project)))
	m.must(json.Unmarshal(list, &listed))

	type trust struct {
		Hash string `json:"trusted_hash"`
	}
	state := make(map[string]trust)
	for _, project := range listed.Data {
		for _, hook := range project.Hooks {
			state[hook.Key] = trust{hook.CurrentHash}
		}
	}
	if len(state) < len(events) {
		m.t.Fatalf("Codex did not load a hook for each of %q: %s", events, list)
	}
	server.call("config/batchWrite", fmt.Sprintf(
		`{"edits":[{"keyPath":"hooks.state","mergeStrategy":"upsert","value":%s}]}`, toJSON(state)))
}

type hookHandler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitzero"`
}

// hooksFile returns the layout that both agents share.
func hooksFile(handler hookHandler, events []string) string {
	type group struct {
		Hooks []hookHandler `json:"hooks"`
	}
	byEvent := make(map[string][]group)
	for _, event := range events {
		byEvent[event] = []group{{Hooks: []hookHandler{handler}}}
	}
	return fmt.Sprintf(`{"hooks":%s}`, toJSON(byEvent))
}
