package hookjson_test

import (
	"bytes"
	"fmt"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/hookjson"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func TestParseNamesTheFaultAndQuotesNothing(t *testing.T) {
	for payload, want := range map[string]string{
		`{"cwd":"private"}`: `"hook_event_name" is missing`,
		`{"hook_event_name":"PermissionRequest","tool_name":["private"]}`:                `"tool_name" is missing`,
		`{"hook_event_name":"PermissionRequest","tool_name":"X","tool_input":"private"}`: `in "tool_input"`,
	} {
		_, err := hookjson.Parse(action.Provider{}, []byte(payload))
		Contains(t, fmt.Sprint(err), want)
		Lacks(t, fmt.Sprint(err), "private")
	}
}

func TestIsRequest(t *testing.T) {
	for payload, want := range map[string]bool{
		`{"hook_event_name":"PermissionRequest"}`:                   true,
		`{"hook_event_name":"PermissionRequest","tool_input":{"cut`: true,
		`{"hook_event_name":"Stop"}`:                                false,
		`PermissionRequest`:                                         false,
	} {
		Equal(t, payload, hookjson.IsRequest([]byte(payload)), want)
	}
}

func request(payload []byte) *approval.Request {
	p := Must(hookjson.Parse(action.Provider{}, payload))
	a := p.Generic()
	p.Identify(a, "", "ignored")
	return requests.Bare(action.Input{Action: a}, nil)
}

func TestWhatCountsAsARepeat(t *testing.T) {
	first := request(Tool("X", `{"a":1,"b":2}`))
	for _, c := range []struct {
		name    string
		payload []byte
		want    bool
	}{
		{"another order", Tool("X", `{"b":2,"a":1}`), true},
		{"an ignored member", Tool("X", `{"a":1,"b":2,"ignored":3}`), true},
		{"another value", Tool("X", `{"a":1,"b":3}`), false},
		{"another tool", Tool("Y", `{"a":1,"b":2}`), false},
		{"another directory", Tool("X", `{"a":1,"b":2}`, `"cwd":"/srv"`), false},
		{"another server", Tool("X", `{"a":1,"b":2}`, `"mcp_server":"other"`), false},
	} {
		Equal(t, c.name, bytes.Equal(request(c.payload).Repeat, first.Repeat), c.want)
	}
}

func TestReplies(t *testing.T) {
	ungranted := approval.Result{Ending: action.AllowedOnce}
	Equal(t, "an allow with no grant", string(hookjson.Allow(ungranted.Verdict(request(Bash("ls"))), nil)), "")
	Equal(t, "a deny", string(hookjson.Deny(`say "no"`)),
		`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"say \"no\""}}}`+"\n")
}
