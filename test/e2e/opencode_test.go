package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

// withOpenCode returns a bot, and a machine on which "install opencode" has run.
func withOpenCode(t *testing.T) (*Bot, *agents.Machine) {
	m := agents.New(t)
	b := Start(t, "XDG_CONFIG_HOME="+filepath.Join(m.Home, ".config"))
	installed := b.Run("install", "opencode", "--yes")
	Equal(t, "install: "+installed.Stderr, installed.Status, 0)
	return b, m
}

func TestOpenCodeTerminalAndPhoneRace(t *testing.T) {
	one, two := agents.OpenCodeLines()
	for _, line := range []agents.OpenCode{one, two} {
		t.Run(line.Program, func(t *testing.T) {
			b, m := withOpenCode(t)
			Write(filepath.Join(m.Project, "web", "old.txt"), "one\n")
			const compound = "cd . && FOO=1 touch phone.txt; echo hi > b.txt # note"
			tui := m.OpenCodeTUI(line, "scripted", m.Script(
				line.Command("touch desk.txt", "."),
				line.Command(compound, "web"),
				line.Command("touch denied.txt", "."),
				line.Write("new.txt", "hello\n"),
				line.Edit("web/old.txt", "one", "two"),
				line.Subagent(m.Script(line.Command("touch helper.txt", "."))),
				line.Command("touch escaped.txt", "."),
			))

			card := b.Card("touch desk.txt")
			tui.AwaitPrompt()
			tui.Keys("Enter")
			Contains(t, b.Closed(card).Text, "Answered at the terminal")
			appears(t, m, "desk.txt")

			card = b.Card("\n\n" + compound)
			Contains(t, card.Text, "OpenCode wants to run a command", "In "+filepath.Join(m.Project, "web"))
			b.Tap(card, "Use terminal")
			askAgain(t, b, card)
			card = b.Card(compound)
			Equal(t, "ran before the tap", Exists(m.Project, "web", "phone.txt"), false)
			b.Tap(card, "Allow once")
			appears(t, m, "web/phone.txt")

			b.Reply(b.Card("touch denied.txt"), "no, use the staging folder")
			m.AwaitModelRead("use the staging folder")

			b.Tap(b.Card("Create: "+filepath.Join(m.Project, "new.txt")), "Allow project edits")

			card = b.Card("touch helper.txt")
			Equal(t, "the edit under the grant", Read(m.Project, "web", "old.txt"), "two\n")
			Contains(t, card.Text, "subagent general")
			b.Tap(card, "Allow once")
			appears(t, m, "helper.txt")

			card = b.Card("touch escaped.txt")
			tui.Await("escaped.txt")
			tui.AwaitPrompt()
			tui.Escape()
			b.Closed(card)
			b.Endings("answered_elsewhere", "handed_back", "owner_allow", "owner_deny", "owner_allow", "session_grant", "owner_allow", "answered_elsewhere")
			Equal(t, "a refused command ran", Exists(m.Project, "denied.txt") || Exists(m.Project, "escaped.txt"), false)
			Contains(t, b.Run("audit", "log").Stdout, "opencode")
		})
	}
}

// openCodeStandIn drives the plugin as OpenCode 1 would, in ways that the scripted model cannot
// bring about. It prints each reply, and asks a question once it has one.
const openCodeStandIn = `
const plugin = (await import(process.argv[1])).default;
const emit = (type, members) => hooks.event({ event: { type, properties: { sessionID: "s1", ...members } } });
const begin = (callID, target) => hooks["tool.execute.before"]({ tool: "shop_deploy", sessionID: "s1", callID }, { args: { target } });
const ask = (id, callID) => emit("permission.asked", { id, permission: "shop_deploy", patterns: ["*"], tool: { callID } });
async function post({ url, body }) {
	console.log(url, JSON.stringify(body));
	if (url.startsWith("/question")) return emit("session.deleted");
	await emit("question.asked", { id: "q1", questions: [{ question: "Which?", options: [{ label: "SQLite" }, { label: "Postgres" }] }] });
}
const hooks = await plugin.server({ directory: process.cwd(), client: { session: { get: async () => ({}) }, _client: { post } } });

await begin("own", "in an earlier step");
await emit("message.part.updated", { sessionID: undefined, part: { type: "step-finish", sessionID: "s1" } });
await begin("shared", "live");
await begin("shared", "decoy");
await begin("own", "staging");
await ask("p1", "shared");
await ask("p2", "own");
`

func TestOpenCodePluginKeepsPromptsApart(t *testing.T) {
	t.Parallel()
	b, m := withOpenCode(t)
	plugin := Write(filepath.Join(m.Home, "plugin.mjs"), Read(m.Home, ".config", "opencode", "plugins", "approvalbot.js"))
	node := exec.Command("node", "--input-type=module", "--eval", openCodeStandIn, plugin)
	node.Env = m.Env()
	node.Dir = m.Project
	standIn := Spawn(t, node)

	shared := b.Card("cannot be allowed from here")
	Lacks(t, shared.Text, "decoy")
	b.Tap(b.Card("target: staging"), "Allow once")
	b.Tap(b.Card("Which?"), "Postgres")
	Equal(t, "replies", standIn.Wait().Stdout, `/permission/p2/reply {"reply":"once"}
/question/q1/reply {"answers":[["Postgres"]]}
`)
	Contains(t, b.Closed(shared).Text, "turn is over")
}
