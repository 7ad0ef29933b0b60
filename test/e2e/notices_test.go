package e2e

import (
	"strings"
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/fakeapi"
)

// Only a turn of a minute earns a notice, so four of them share the wait.
func TestRealAgentsSayHowALongTurnEnded(t *testing.T) {
	t.Parallel()
	b, m := withAgents(t)
	codexOnItsDaemon(t, b, m, agents.CodexCommand("touch a"))
	m.CodexTUI(m.Script(agents.CodexCommand("touch b"), agents.Failure()))
	m.ClaudeTUI(m.Script(agents.ClaudeBash("touch c")))
	m.ClaudeTUI(m.Script(agents.ClaudeBash("touch d"), agents.Failure()))
	cards := []fakeapi.Message{b.Card("touch a"), b.Card("touch b"), b.Card("touch c"), b.Card("touch d")}
	time.Sleep(time.Minute)
	Equal(t, "messages so far", len(b.Telegram.Messages()), len(cards))
	for _, card := range cards {
		b.Tap(card, "Allow once")
	}
	for _, notice := range []string{"Codex has finished", "Codex stopped on an error", "Claude has finished", "Claude stopped on an error"} {
		Contains(t, b.Said(notice).Text, " · shop · session ", "The turn took 1 min")
		Equal(t, notice+" is silent", b.Said(notice).Silent, strings.HasSuffix(notice, "finished"))
	}
	Equal(t, "messages", len(b.Telegram.Messages()), 2*len(cards))
	Lacks(t, b.Transcript(), "All done")
}
