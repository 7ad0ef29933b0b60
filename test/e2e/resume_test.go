package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
)

// resumedOpenCode asks twice in the session s1. It then quits, or waits to be killed.
const resumedOpenCode = `
const plugin = (await import(process.argv[1])).default;
async function ask(id) {
	await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s1", callID: id }, { args: { command: "touch a" } });
	const properties = { id, sessionID: "s1", permission: "bash", patterns: ["touch a"], metadata: { command: "touch a" }, tool: { callID: id } };
	await hooks.event({ event: { type: "permission.asked", properties } });
}
async function post({ url }) {
	console.log(url);
	if (url.includes("p1")) return ask("p2");
	if (process.argv[2] === "killed") return setTimeout(() => {}, 60000);
	await hooks.dispose();
	process.exit(0);
}
const hooks = await plugin.server({ directory: process.cwd(), client: { session: { get: async () => ({}) }, _client: { post } } });
await ask("p1");
`

// resumedCopilot is the same for Copilot's SDK.
const resumedCopilot = `
let hear;
const ask = (requestId) => hear({ type: "permission.requested", data: {
	requestId, permissionRequest: { kind: "shell", fullCommandText: "touch a" }, promptRequest: { kind: "commands" } } });
async function handlePendingPermissionRequest({ requestId }) {
	console.log(requestId);
	if (requestId === "p1") return ask("p2");
	setTimeout(() => {}, 60000);
}
const rpc = { permissions: { handlePendingPermissionRequest }, metadata: { snapshot: async () => ({ workingDirectory: process.cwd() }) } };
export const joinSession = async () => ({ sessionId: "s1", rpc, on(handler) { hear = handler; ask("p1"); } });
`

// grantInANewRun fails unless the run's first request gets a card, and its second is covered.
func grantInANewRun(t *testing.T, b *Bot, node *exec.Cmd) *Process {
	run := Spawn(t, node)
	b.Tap(b.Card("touch a"), "Allow for session")
	Eventually(t, "the covered request", func() bool { return strings.Contains(run.Stdout.String(), "p2") })
	return run
}

func TestAResumedOpenCodeSessionHasNoGrants(t *testing.T) {
	t.Parallel()
	b, m := withOpenCode(t)
	plugin := Write(filepath.Join(m.Home, "plugin.mjs"), Read(m.Home, ".config", "opencode", "plugins", "approvalbot.js"))
	run := func(ending string) *Process {
		node := exec.Command("node", "--input-type=module", "--eval", resumedOpenCode, plugin, ending)
		node.Env, node.Dir = m.Env(), m.Project
		return grantInANewRun(t, b, node)
	}
	run("quits").Wait()
	b.Said("has ended its session")
	run("killed").Signal(syscall.SIGKILL)
	run("quits")
}

func TestAResumedCopilotSessionHasNoGrants(t *testing.T) {
	t.Parallel()
	b, m := withOpenCode(t)
	b.Run("install", "copilot", "--yes")
	sdk := filepath.Join(b.Home, "node_modules", "@github", "copilot-sdk")
	Write(filepath.Join(sdk, "package.json"), `{"exports":{"./extension":"./sdk.mjs"}}`)
	Write(filepath.Join(sdk, "sdk.mjs"), resumedCopilot)
	for range 2 {
		node := exec.Command("node", filepath.Join(b.Home, ".copilot", "extensions", "approvalbot", "extension.mjs"))
		node.Env, node.Dir = m.Env(), m.Project
		grantInANewRun(t, b, node).Signal(syscall.SIGKILL)
	}
}
