package hookjson_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
)

// slim checks what holds for every slim event, and returns it as the daemon reads it.
func slim(t *testing.T, payload string) *hookjson.Event {
	t.Helper()
	data, ok := hookjson.Slim([]byte(payload), false)
	if !ok || len(data) > 3900 {
		t.Fatalf("%.80q: got an event: %t, of %d bytes", payload, ok, len(data))
	}
	Must(strictjson.ParseObject(data))
	e, _ := hookjson.ReadEvent(data)
	return e
}

func facts(e *hookjson.Event) []string {
	all := []string{e.Name, e.Session, e.Agent, e.Directory, e.PromptID, e.TurnID, e.Reason, e.NotificationType, fmt.Sprint(e.Busy)}
	if e.Agent == "" {
		all = append(all, e.Said)
	}
	for _, c := range e.Calls {
		all = append(all, c.ID, c.Tool, c.InputDigest())
	}
	return all
}

func TestRecordedEventsReadTheSameWhenSlim(t *testing.T) {
	events := 0
	for _, path := range Must(filepath.Glob(filepath.Join(Root(), "testdata", "*", "*.json"))) {
		payload := Must(os.ReadFile(path))
		whole, isEvent := hookjson.ReadEvent(payload)
		if !isEvent {
			continue
		}
		events++
		if got, want := facts(slim(t, string(payload))), facts(whole); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	Equal(t, "events were found", events >= 20, true)
}

func TestWhatWeDoNotReadCannotSpoilAnEvent(t *testing.T) {
	digest := hookjson.DigestOf(Must(strictjson.Parse([]byte(`{"a":1,"b":2}`))))
	for name, unread := range map[string]string{
		"large":          `"` + strings.Repeat("x", 9<<20) + `"`,
		"invalid UTF-8":  "\"\xff\\ud800\"",
		"repeated names": `{"a":1,"a":2},"tool_response":1,"Tool_Response":2`,
		"deep":           strings.Repeat(`[{"a":`, 50_000) + "1" + strings.Repeat("}]", 50_000),
		"look-alikes":    `{"hook_event_name":"PermissionRequest","tool_use_id":"\\\"}],:\\"}`,
	} {
		payload := `{"tool_response":` + unread + `,"hook_event_name":"PostToolUse","tool_input":{"b":2, "a":1},"tool_use_id":"t1"}`
		whole, _ := hookjson.ReadEvent([]byte(payload))
		for _, e := range []*hookjson.Event{whole, slim(t, payload)} {
			Equal(t, name, e.Name+e.Calls[0].ID+e.Calls[0].InputDigest(), "PostToolUset1"+digest)
		}
		Equal(t, name+" as the input", slim(t, `{"hook_event_name":"X","tool_use_id":"t1","tool_input":`+unread+`}`).Calls[0].ID, "t1")
	}
}

func TestOnlyAnEventIsMadeSlim(t *testing.T) {
	for _, payload := range []string{
		"", "[]", "{}", string(Bash("ls")),
		`{"hook_event_name":"PermissionRequest","hook_event_name":"Stop"}`,
		`{"hook_event_name":"Stop","cwd":"cut`,
		`{"hook_event_name":"Stop"} more`,
	} {
		_, ok := hookjson.Slim([]byte(payload), false)
		Equal(t, payload, ok, false)
	}
}

func TestABatchKeepsAsMuchAsFits(t *testing.T) {
	for _, c := range []struct {
		calls, wantCalls int
		wantDigest       bool
	}{{2, 2, true}, {20, 20, true}, {100, 100, false}, {1000, 158, false}} {
		var calls []string
		for i := range c.calls {
			calls = append(calls, fmt.Sprintf(`{"tool_use_id":"t%04d","tool_name":"Bash","tool_input":{"command":%q}}`, i, strings.Repeat("x", 500)))
		}
		got := slim(t, `{"hook_event_name":"PostToolBatch","tool_calls":[`+strings.Join(calls, ",")+`]}`).Calls
		Equal(t, "calls", len(got), c.wantCalls)
		Equal(t, "the last", got[len(got)-1].ID, fmt.Sprintf("t%04d", c.calls-1))
		Equal(t, "has a digest", got[0].InputDigest() != "", c.wantDigest)
	}
}

func TestCuttingAMessageUncoversNoSecret(t *testing.T) {
	for _, secret := range []string{
		"-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat("Wren41IBAAKCAQEAx7Qm2Lw9Zr4Tn8Vb1Kc5Hd3Jf6Gs0Pa\n", 3) + "-----END RSA PRIVATE KEY-----",
		"postgres://alice:Wren41LakeX9q@db.example.com/shop",
	} {
		for length := 1180; length < 1250; length++ { // of three bytes each, so that the cut falls where a notice shows it
			said := slim(t, string(Event("Stop", `"last_assistant_message":`+JSON(strings.Repeat("完", length)+"("+secret)))).Said
			notice := render.News{Host: "host", What: "has finished", Said: said}.Text().String()
			Contains(t, notice, "完完完")
			Lacks(t, notice, "Wren41")
		}
	}
}

func TestAnyMessageFits(t *testing.T) {
	Property(t, "100", func(r *rapid.T) {
		said := strings.Repeat(rapid.StringN(1, 8, -1).Draw(r, "part"), rapid.IntRange(1, 3000).Draw(r, "times"))
		got := slim(t, `{"hook_event_name":"Stop","last_assistant_message":`+JSON(said)+`}`).Said
		if !strings.HasPrefix(said, strings.TrimSuffix(got, " …")) {
			r.Fatalf("%q is no start of the message", got)
		}
	})
}
