package payload_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func cardOf(r *approval.Request) string {
	return render.NewCard(r.Snapshot, render.Heading{}).Text.String()
}

func TestHookCards(t *testing.T) {
	patch := func(body string) string {
		return `{"command":` + JSON("*** Begin Patch\n"+body+"*** End Patch\n") + `}`
	}
	for _, c := range []struct{ tool, input, show string }{
		{"Bash", `{"command":"make","description":"UNSEEN"}`, "This may leave the sandbox; Codex does not say."},
		{"Bash", `{"command":"make","description":"network-access shop.test"}`, "Network access to: shop.test"},
		{"write_stdin", `{"chars":"y","sandbox_permissions":"require_escalated"}`, "This leaves the sandbox."},
		{"write_stdin", `{"chars":"y","additional_permissions":{"fileSystem":{"write":["/srv"]}}}`, "Write access to: /srv"},
		{"write_stdin", `{"chars":"y","additional_permissions":{"novel":"value"}}`, "novel: value"},
		{"apply_patch", patch("*** Add File: a.go\n+UNSEEN\n  *** Delete File: b.go\n"), "b.go"},
		{"apply_patch", patch("*** Update File: a.go\n*** Move to: b.go\n+UNSEEN\n"), "b.go"},
		{"apply_patch", patch(""), "The files are not known"},
	} {
		card := cardOf(requests.Bare(payload.ReadHook(Tool(c.tool, c.input))))
		Contains(t, card, "Codex wants", c.show)
		Lacks(t, card, "UNSEEN")
	}
}

func TestHookDeniesOnATimeout(t *testing.T) {
	r := requests.Bare(payload.ReadHook(Bash("ls")))
	Contains(t, string(payload.HookReply(requests.Told(r, approval.Result{Ending: action.TimedOut}))), `"deny"`, "Nobody answered")
	for _, ending := range []action.Ending{action.AllowedOnce, action.HandedBack} {
		Equal(t, ending.Reason(), string(payload.HookReply(requests.Told(r, approval.Result{Ending: ending}))), "")
	}
}

func readApp(method, params string) (action.Input, error) {
	return payload.ReadApp(fmt.Appendf(nil, `{"method":%q,"params":%s}`, method, params))
}

func TestCommandApprovals(t *testing.T) {
	for params, want := range map[string]string{
		`{"command":"/bin/bash -lc 'make all'"}`:                              "\nmake all",
		`{"command":"/tmp/bash -lc 'make all'"}`:                              "\n/tmp/bash -lc 'make all'",
		`{"command":"bash -x 'make all'"}`:                                    "\nbash -x 'make all'",
		`{"kind":"writeStdin","command":"write_stdin --session-id 7 yes"}`:    "session_id: 7",
		`{"networkApprovalContext":{"host":"shop.test"}}`:                     "wants network access",
		`{"kind":"writeStdin","networkApprovalContext":{"host":"shop.test"}}`: `"command" is missing`,
		`{}`:                                `"command" is missing`,
		`{"kind":"novel","command":"make"}`: "is not known",
	} {
		in, err := readApp("item/commandExecution/requestApproval", params)
		if err != nil {
			Contains(t, err.Error(), want)
			continue
		}
		Contains(t, cardOf(requests.Bare(in, nil)), want)
	}
}

func TestFormsAndSecretsStayAtTheTerminal(t *testing.T) {
	const toolCall = `"mode":"form","_meta":{"codex_approval_kind":"mcp_tool_call","tool_name":"deploy"}`
	for _, c := range []struct {
		method, params string
		want           bool
	}{
		{"mcpServer/elicitation/request", `{` + toolCall + `}`, false},
		{"mcpServer/elicitation/request", `{` + toolCall + `,"requestedSchema":{"properties":{"pin":{}}}}`, true},
		{"mcpServer/elicitation/request", `{"mode":"form"}`, true},
		{"item/tool/requestUserInput", `{"questions":[{"question":"Which?"}]}`, false},
		{"item/tool/requestUserInput", `{"questions":[{"question":"Which?"},{"question":"PIN?","isSecret":true}]}`, true},
	} {
		Equal(t, c.params, Must(readApp(c.method, c.params)).Action.TerminalOnly, c.want)
	}
}

func TestAHookEventNamesItsTurn(t *testing.T) {
	Equal(t, "turn", Must(payload.ReadHook(Event("Stop", `"turn_id":"t7"`))).Event.Turn, "t7")
}
