package payload_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func requestsIn(capture string) (all []*approval.Request) {
	for line := range bytes.Lines(Testdata("codex/app-" + capture + ".jsonl")) {
		var row struct {
			Msg struct {
				Method string
				Params json.RawMessage
			}
		}
		Check(json.Unmarshal(line, &row))
		if payload.Handles(row.Msg.Method) {
			all = append(all, requests.Bare(payload.ReadApp(fmt.Appendf(nil, `{"method":%q,"params":%s}`, row.Msg.Method, row.Msg.Params))))
		}
	}
	return all
}

func TestCapturedRequests(t *testing.T) {
	for _, c := range []struct{ capture, show, denial string }{
		{"command-network", "Network access to: shop.test", `{"decision":"decline"}`},
		{"command-quoting", "\n\n", `{"decision":"decline"}`},
		{"command-extra-permissions", "access to: ", `{"decision":"decline"}`},
		{"command-subagent", "\n\ntouch ", `{"decision":"decline"}`},
		{"patch-accept", "The files are not known", `{"decision":"decline"}`},
		{"permissions-deny", "Network access to: any host", `{"permissions":{}}`},
		{"mcp-tool-accept", "Tool: mcp__shop__deploy", `{"action":"decline"}`},
		{"user-input", "Question 1: ", `{"answers":{}}`},
	} {
		r := requestsIn(c.capture)[0]
		card := render.NewCard(r.Snapshot, render.Heading{}).Text.String()
		Contains(t, card, c.show)
		Lacks(t, card, "/bin/bash")
		Equal(t, c.capture, string(payload.AppAnswer(requests.Told(r, approval.Result{Ending: action.Denied}))), `{"result":`+c.denial+`}`)
		for _, ending := range []action.Ending{action.AllowedOnce, action.TimedOut, action.HandedBack} {
			Equal(t, "an answer with no grant", string(payload.AppAnswer(requests.Told(r, approval.Result{Ending: ending}))), "")
		}
	}
}

func TestUnknownRequestsGoUnanswered(t *testing.T) {
	Equal(t, "input", Must(payload.ReadApp([]byte(`{"method":"item/tool/call","params":{"threadId":"t"}}`))), action.Input{})
}
