package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf16"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func TestEveryCapturedRequestIsAllowedAndDenied(t *testing.T) {
	t.Parallel()
	b := Start(t)
	var want []string
	for agent, pattern := range map[string]string{"claude": "request-*", "codex": "hook-permission-*"} {
		for _, path := range Must(filepath.Glob(filepath.Join(Root(), "testdata", agent, pattern))) {
			if strings.Contains(path, "question") || strings.Contains(path, "plan") {
				continue
			}
			payload := Must(os.ReadFile(path))
			hook := b.Hook(agent, payload)
			b.Tap(b.Card(""), "Allow once")
			Equal(t, path, hook.Wait(), Result{Stdout: Allowed})

			hook = b.Hook(agent, payload)
			b.Reply(b.Card(""), "No, not now")
			Equal(t, path, hook.Wait().Stdout,
				`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"Denied from Telegram: No, not now"}}}`+"\n")
			want = append(want, "owner_allow", "owner_deny")
		}
	}
	Equal(t, "requests", len(want), 2*18)
	b.Endings(want...)
}

func TestCardIsInertAndMatchesItsRows(t *testing.T) {
	t.Parallel()
	b := Start(t)
	const command = "curl https://example.com/reset?x=1 && ls /here 🚀"
	hook := b.Hook("claude", Bash(command))
	card := b.Card(command)
	b.Tap(card, "Allow once")
	hook.Wait()
	closed := b.Closed(card)

	for _, m := range []fakeapi.Message{card, closed} {
		Equal(t, "preview", m.Preview, false)
		Equal(t, "parse mode", m.ParseMode, "")
		var inert []string
		for _, e := range m.Entities {
			if e.Type == "pre" {
				inert = append(inert, string(utf16.Decode(utf16.Encode([]rune(m.Text))[e.Offset:e.Offset+e.Length])))
			}
		}
		Equal(t, "text under pre", strings.Join(inert, "\n\n"), card.Text)
	}
	added := strings.TrimPrefix(closed.Text, card.Text+"\n")
	Contains(t, added, "Allowed once", Operator.Name)
	Lacks(t, added, "\n", "ran")

	asked, answered := b.Rows()[0], b.Rows()[1]
	Equal(t, "display fingerprint", asked.DisplayFingerprint, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(card.Text))))
	Equal(t, "labels", fmt.Sprint(asked.Provider, asked.Action, asked.Tool, asked.Rule, asked.Segments, asked.Mode),
		fmt.Sprint("claude", "command_execution", "bash", "outside-project", 2, "interactive"))
	Equal(t, "ending", answered.Outcome+" "+answered.Decision, "allow-once allow")
	Equal(t, "dedup", answered.Dedup, fmt.Sprintf("%x", sha256.Sum256([]byte(asked.ApprovalRef+":terminal"))))
	if answered.ActorRef == "" || answered.DisplayedAt == "" || answered.DisplayDelayMS == nil || answered.LatencyMS == nil {
		t.Errorf("the answered row lacks a field: %+v", answered)
	}
	for path, mode := range map[string]os.FileMode{b.LedgerPath(): 0o600, filepath.Dir(b.LedgerPath()): 0o700, filepath.Join(b.Dir, "approvalbot.sock"): 0o600} {
		Equal(t, path, Must(os.Stat(path)).Mode().Perm(), mode)
	}
}

func TestOnlyTheRightTapCounts(t *testing.T) {
	t.Parallel()
	b := Start(t)
	hook, otherHook := b.Hook("claude", Bash("make one")), b.Hook("claude", Bash("make two"))
	card, other := b.Card("make one"), b.Card("make two")
	token := Token(t, card, "Allow once")
	edited, elsewhere := card, card
	edited.Text, elsewhere.Chat = card.Text+" --dry-run", Second.ID

	Contains(t, b.TapAs(Stranger, card, token), "not an operator")
	for name, answer := range map[string]string{
		"forged token": b.TapAs(Operator, card, token[:len(token)-4]+"AAAA"),
		"garbage":      b.TapAs(Operator, card, "allow"),
		"other card":   b.TapAs(Operator, other, token),
		"other chat":   b.TapAs(Operator, elsewhere, token),
		"changed text": b.TapAs(Operator, edited, token),
	} {
		Contains(t, name+": "+strings.ToLower(answer), "nothing was decided")
	}
	Equal(t, "rows", len(b.Rows()), 2)

	Contains(t, b.TapAs(Operator, card, token), "Allowed")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	Contains(t, b.Tap(card, "Deny"), "Already settled")
	b.Tap(b.Offering(other, "Deny"), "Deny")
	Contains(t, otherHook.Wait().Stdout, `"deny"`)
	b.Endings("owner_allow", "owner_deny")
}

func TestOnlyAFreshReplyCounts(t *testing.T) {
	t.Parallel()
	b := Start(t)
	first := b.Hook("claude", Bash("make one"))
	swapped := b.Card("make one")
	first.Signal(syscall.SIGKILL)
	Contains(t, b.Closed(swapped).Text, "Cancelled")
	hook := b.Hook("claude", Bash("make two"))
	card := b.Card("make two")

	b.Telegram.Say(fakeapi.Typed{From: Stranger, Chat: card.Chat, Text: "yes", ReplyTo: card.ID})
	b.Telegram.Say(fakeapi.Typed{From: Operator, Text: "yes", ReplyTo: card.ID, Edited: true})
	b.Telegram.Say(fakeapi.Typed{From: Operator, Text: "yes", ReplyTo: card.ID, Anonymous: true})
	for _, typed := range []fakeapi.Typed{
		{Text: "yes"}, {Text: "yes", ReplyTo: swapped.ID}, {Text: "/allow", ReplyTo: card.ID},
		{Text: "yes", ReplyTo: card.ID, Forwarded: true}, {Text: "yes", ReplyTo: card.ID, ViaBot: true}, {Text: "yes", ReplyTo: card.ID, Offline: true},
		{Text: "not ok", ReplyTo: card.ID}, {Text: "do not allow", ReplyTo: card.ID}, {Text: "never allow all", ReplyTo: card.ID}, {Text: "yes but wait", ReplyTo: card.ID},
	} {
		typed.From = Operator
		Contains(t, strings.ToLower(b.Type(typed).Text), "nothing")
	}
	Equal(t, "still waiting", hook.Running(), true)
	b.Reply(card, "no, don't approve")
	Contains(t, hook.Wait().Stdout, `"deny"`, "don't approve")

	hook = b.Hook("codex", Bash("make three"))
	b.Reply(b.Card("make three"), "  Go  AHEAD! ")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	b.Endings("cancelled", "owner_deny", "owner_allow")
}

func TestExpiredCardLeavesTheNextAlone(t *testing.T) {
	t.Parallel()
	b := Start(t, "APPROVAL_TIMEOUT=2")
	claude := b.Hook("claude", Bash("make one"))
	old := b.Card("make one")
	Equal(t, "Claude's hook", claude.Wait(), Result{})
	Contains(t, b.Closed(old).Text, "Expired")

	codex := b.Hook("codex", Bash("make two"))
	b.Card("make two")
	Contains(t, b.Tap(old, "Allow once"), "Expired")
	Contains(t, codex.Wait().Stdout, `"deny"`, "deadline")
	b.Endings("timeout", "timeout")
}

func TestAnswerThatOvertakesOurSendIsKept(t *testing.T) {
	t.Parallel()
	b := Start(t)
	for _, answer := range []func(fakeapi.Message){
		func(m fakeapi.Message) { b.Telegram.Tap(Operator, m, m.Buttons[0].Data) },
		func(m fakeapi.Message) { b.Reply(m, "yes") },
	} {
		b.Telegram.OnSend(func(m fakeapi.Message) {
			if len(m.Buttons) > 0 { // the send returns only once a later update has been handled
				answer(m)
				b.TapAs(Stranger, m, "later")
			}
		})
		Equal(t, "hook", b.Hook("claude", Bash("make")).Wait().Stdout, Allowed)
	}
	b.Endings("owner_allow", "owner_allow")
}

func TestCutCardOffersAllowOnlyAfterTheRest(t *testing.T) {
	t.Parallel()
	b := Start(t)
	hook := b.Hook("claude", Bash("echo "+strings.Repeat("a", 5000)+"; rm -rf ./data"))
	card := b.Card("echo aaa")
	Contains(t, card.Text, "Cut: ", "more characters", "sha256:", "destructive")
	Equal(t, "buttons", strings.Join(card.Labels(), ","), "Deny,Show all,Use terminal,Deny and stop")
	Contains(t, b.Type(fakeapi.Typed{From: Operator, Text: "yes", ReplyTo: card.ID}).Text, "no Allow button")

	b.Tap(card, "Show all")
	revealed := b.Offering(card, "Allow once")
	Contains(t, b.Transcript(), "; rm -rf ./data")
	Equal(t, "text", revealed.Text, card.Text)
	Equal(t, "buttons", strings.Join(revealed.Labels(), ","), "Deny,Allow once,Use terminal,Deny and stop")
	Contains(t, b.Tap(card, "Show all"), "nothing was decided")
	b.Tap(revealed, "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	Contains(t, fmt.Sprint(b.Rows()[0].RedactionFlags), "truncated")
}

func TestCardsThatNeverOfferAllow(t *testing.T) {
	t.Parallel()
	b := Start(t)
	for _, payload := range [][]byte{Bash(`TOKEN='rm -rf ./data'; $TOKEN`), Testdata("claude/request-exit-plan-mode-empty.json"), Bash("echo " + strings.Repeat("a ", 40_000))} {
		hook := b.Hook("claude", payload)
		card := b.Card("")
		if _, cut := card.Button("Show all"); cut {
			b.Tap(card, "Show all")
			card = b.Await("the edit", func(m fakeapi.Message) bool { return m.ID == card.ID && m.Edits > 0 })
		}
		Equal(t, "buttons", strings.TrimSuffix(strings.Join(card.Labels(), ","), ",Deny and stop"), "Deny,Use terminal")
		Contains(t, b.Type(fakeapi.Typed{From: Operator, Text: "yes", ReplyTo: card.ID}).Text, "no Allow button")
		b.Tap(card, "Use terminal")
		Equal(t, "hook", hook.Wait(), Result{})
	}
	b.Endings("handed_back", "handed_back", "handed_back")
}

func TestDiffsAreOptIn(t *testing.T) {
	t.Parallel()
	write := Tool("Write", `{"file_path":"/home/dev/shop/app.yml","content":"port: 8080\ndb_password: Mallow41Pier\n"}`)
	b := Start(t)
	b.Hook("claude", write)
	Lacks(t, strings.Join(b.Card("+2 -0 lines").Labels(), ",")+b.Transcript(), "Show diff", "8080")

	b = Start(t, "APPROVAL_SHOW_DIFFS=true")
	b.Hook("claude", write)
	b.Tap(b.Card("app.yml"), "Show diff")
	Contains(t, b.Said("+++ /home/dev/shop/app.yml").Text, "+port: 8080", "+db_password: ⟦masked password⟧")
}
