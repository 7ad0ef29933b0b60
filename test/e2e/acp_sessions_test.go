package e2e

import (
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
)

func acpRequest(id, session, call string) string {
	options := `[{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}]`
	return `{"id":` + id + `,"method":"session/request_permission","params":{"sessionId":"` + session + `","options":` + options + `,"toolCall":` + call + "}}\n"
}

func TestTheProxyEndsWithAnAgentWhoseEditorDoesNotRead(t *testing.T) {
	t.Parallel()
	b := Start(t)
	output := Write(b.Home+"/output", acpRequest("0", "s1", makeCall)+strings.Repeat(strings.Repeat("x", 1000)+"\n", 1000))
	proxy := spawnPiped(t, b.Command("acp", "--", "sh", "-c", `cat "$0" & exec sleep 60`, output))
	card := b.Card("make")
	proxy.Signal(syscall.SIGUSR1)
	Lacks(t, b.Closed(card).Text, "Allowed")
	Equal(t, "status", proxy.Wait().Status, 128+int(syscall.SIGUSR1))
}

func TestAnElicitationBringsANotice(t *testing.T) {
	t.Parallel()
	b := Start(t)
	question := `{"id":0,"method":"elicitation/create","params":{"sessionId":"s1","mode":"form","message":"Which warehouse?"}}`
	proxy := spawnPiped(t, b.Command("acp", "--", "sh", "-c", `echo "$0"; cat`, question))
	Equal(t, "the editor heard", proxy.line(), question+"\n")
	b.Said("has a question")
	Lacks(t, b.Transcript(), "warehouse")
}
