package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/fakeapi"
)

const databases = `"header":"Database","question":"Which database?","options":[{"label":"SQLite","description":"One file"},{"label":"Postgres","description":"A server"}]`

func TestClaudeQuestionsInTurn(t *testing.T) {
	b, m := withAgents(t)
	m.ClaudeTUI(m.Script(agents.ClaudeTool("AskUserQuestion", `{"questions":[{`+databases+`,"multiSelect":false},
		{"header":"Checks","question":"Which checks?","multiSelect":true,"options":[
			{"label":"Lint","description":"a"},{"label":"Types","description":"b"},{"label":"Tests","description":"c"}]},
		{"header":"Name","question":"Which name?","multiSelect":false,"options":[{"label":"shop","description":"a"},{"label":"store","description":"b"}]}]}`)))
	card := b.Card("Now question 1 of 3")
	b.Tap(card, "Postgres")
	for _, label := range []string{"Lint", "Types", "Tests", "✓ Types"} {
		b.Tap(b.Offering(card, label), label)
	}
	b.Tap(b.Offering(card, "Types"), "Confirm")
	card = b.Offering(card, "store")
	time.Sleep(time.Second) // a reply in the instant that a question appears does not count
	b.Reply(card, "no name yet")
	for _, answer := range []string{`="Postgres"`, `="Lint, Tests"`, `="no name yet"`} {
		m.AwaitModelRead(answer)
	}
	Contains(t, b.Closed(card).Text, "Answered with option 2, then option 1+3, then a reply")
	b.Endings("owner_allow")
}

func TestClaudePlanSentBackAndApproved(t *testing.T) {
	b, m := withAgents(t)
	tui := m.ClaudeTUI(m.Script(agents.ClaudePlan("# Plan\n\n1. Fix the cart total.\n"), agents.ClaudeTool("ExitPlanMode", "{}"), agents.ClaudeTool("ExitPlanMode", "{}"),
		agents.ClaudeBash("touch after.txt")), "--permission-mode", "plan")
	card := b.Card("1. Fix the cart total.")
	Equal(t, "buttons", strings.Join(card.Labels(), ","), "Allow once,Deny,Use terminal")
	b.Reply(card, "no, add a test first")
	m.AwaitModelRead("add a test first")
	b.Tap(b.Card("1. Fix the cart total."), "Allow once")
	m.AwaitModelRead("approved your plan")

	// In a mode that accepts edits, this would not ask.
	b.Tap(b.Card("touch after.txt"), "Deny")
	tui.Await("All done")
	b.Endings("owner_deny", "owner_allow", "owner_deny")
}

func TestCodexQuestionAndForm(t *testing.T) {
	b, m := withAgents(t)
	tui := codexOnItsDaemon(t, b, m, agents.CodexTool("request_user_input", `{"questions":[{"id":"db",`+databases+`}]}`), agents.CodexMCP("form", "{}"))
	b.Tap(b.Card("Which database?"), "Postgres")
	m.AwaitModelRead(`{"db":{"answers":["Postgres"]}}`)
	tui.Await("Name the release")
	Equal(t, "buttons", len(b.Said("must be answered at the terminal").Buttons), 0)
	b.Endings("owner_allow", "handed_back")
}

func question(labels ...string) []byte {
	for i, label := range labels {
		labels[i] = `{"label":` + JSON(label) + `}`
	}
	return Tool("AskUserQuestion", `{"questions":[{"question":"Which?","options":[`+strings.Join(labels, ",")+`]}]}`)
}

func TestAwkwardOptions(t *testing.T) {
	t.Parallel()
	b := Start(t)
	long := strings.Repeat("long ", 200) + "\u200b"
	for i, want := range []string{"", "same", "same", long, "Deny"} {
		hook := b.Hook("claude", question("", "same", "same", long, "Deny"))
		card := b.Card("Which?")
		Equal(t, "buttons", strings.Join(card.Labels(), ","), "1.,2. same,3. same,"+long[:59]+"…,5. Deny,Deny,Use terminal,Deny and stop")
		b.TapAs(Operator, card, card.Buttons[i].Data)
		Contains(t, hook.Wait().Stdout, `"answers":{"Which?":"`+want+`"}`)
	}

	hook := b.Hook("claude", question())
	b.Reply(b.Card("Reply with your answer"), "MySQL")
	Contains(t, hook.Wait().Stdout, `"Which?":"MySQL"`)

	var hundred []string
	for i := range 100 {
		hundred = append(hundred, fmt.Sprint("option ", i))
	}
	Equal(t, "a hundred options", b.Hook("claude", question(hundred...)).Wait(), Result{})
	b.Said("must be answered at the terminal")
}

func TestLongPlanIsReadBeforeItIsApproved(t *testing.T) {
	t.Parallel()
	b := Start(t)
	hook := b.Hook("claude", Tool("ExitPlanMode", `{"plan":`+JSON(strings.Repeat("1. A step.\n", 500)+"The last step.")+`}`))
	card := b.Card("A step.")
	b.Tap(card, "Show all")
	b.Tap(b.Offering(card, "Allow once"), "Allow once")
	b.Await("the end of the plan", func(m fakeapi.Message) bool { return strings.HasSuffix(m.Text, "The last step.") })
	Contains(t, hook.Wait().Stdout, `"allow"`, `"updatedInput"`)
	Lacks(t, hook.Wait().Stdout, "setMode", "updatedPermissions")
}

func TestSecretQuestionStaysAtTheTerminal(t *testing.T) {
	t.Parallel()
	b := Start(t)
	payload := `{"method":"item/tool/requestUserInput","cwd":"/home/dev/shop","params":{"threadId":"t","questions":[{"id":"a","question":"The vault code?","isSecret":true}]}}`
	answer := Must(wire.Call{DataDir: b.Dir, Hello: wire.Hello{Kind: "codex-app"}, Payload: []byte(payload)}.Do(t.Context()))
	Equal(t, "reply", string(answer.Reply), "")
	Contains(t, b.Said("must be answered at the terminal").Text, "Codex", "shop")
	Lacks(t, b.Transcript(), "vault")
}
