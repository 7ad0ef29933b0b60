package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// closingText is what the model says when it has no call left to make.
const closingText = "All done."

var marker = regexp.MustCompile(`RUN:(\d+)`)

// Script registers calls for the model to make, one per turn, before it says
// "All done." It returns the prompt that starts them, in a session or a subagent.
func (m *Machine) Script(calls ...Call) (prompt string) {
	m.model.mu.Lock()
	defer m.model.mu.Unlock()
	m.model.scripts = append(m.model.scripts, slices.Clone(calls))
	return fmt.Sprintf("RUN:%d", len(m.model.scripts)-1)
}

// ModelRead reports whether a JSON string in any request so far held text.
// Codex escapes quotes and backslashes in a hook's denial before the model reads it.
func (m *Machine) ModelRead(text string) bool {
	return slices.ContainsFunc(m.model.history(), func(request string) bool { return strings.Contains(request, text) })
}

// AwaitModelRead waits until [Machine.ModelRead] is true of text.
func (m *Machine) AwaitModelRead(text string) {
	m.t.Helper()
	if eventually(func() bool { return m.ModelRead(text) }) {
		return
	}
	requests := m.model.history()
	m.t.Fatalf("none of the model's %d requests held %q; its last tool results:\n%s", len(requests), text, m.model.lastResults())
}

// A model works out its place in a script from each request alone, so retries,
// subagents and parallel sessions do not disturb one another.
type model struct {
	lastID atomic.Int64

	mu       sync.Mutex
	scripts  [][]Call
	requests []string // the decoded strings of each request, a line each
	results  []string // from the newest request that had any
}

// A conversation is what the model needs from a request in any API.
type conversation struct {
	script  string   // the number in the user's newest marker
	step    int      // calls made since that marker
	results []string // what those calls returned
}

func (c *conversation) userSaid(text string) {
	if match := marker.FindStringSubmatch(text); match != nil {
		*c = conversation{script: match[1]}
	}
}

// An api is one vendor's wire format.
type api interface {
	read(body []byte) (conversation, error)
	// call and say stream one whole reply; id is unique to it.
	call(w io.Writer, id int64, call Call, input string)
	say(w io.Writer, id int64, text string)
}

func (m *model) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.serve(messagesAPI{}))
	mux.Handle("POST /v1/responses", m.serve(responsesAPI{}))
	mux.Handle("POST /v1/chat/completions", m.serve(chatAPI{}))
	mux.Handle("POST /v1beta/models/{call}", m.serve(geminiAPI{}))
	return mux
}

func (m *model) serve(format api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the agent has gone
		}
		conv, err := format.read(body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		text := decodedStrings(body)
		m.record(text, conv.results)

		w.Header().Set("Content-Type", "text/event-stream")
		if call, ok := m.next(conv); ok && call.input == nil {
			http.Error(w, "scripted failure", http.StatusBadRequest)
		} else if ok {
			format.call(w, m.lastID.Add(1), call, call.input(text))
		} else {
			format.say(w, m.lastID.Add(1), closingText)
		}
	}
}

func (m *model) next(conv conversation) (Call, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	script, err := strconv.Atoi(conv.script)
	if err != nil || script >= len(m.scripts) || conv.step >= len(m.scripts[script]) {
		return Call{}, false
	}
	return m.scripts[script][conv.step], true
}

func (m *model) record(request string, results []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	if len(results) > 0 {
		m.results = results
	}
}

func (m *model) history() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) lastResults() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.results, "\n")
}

func decodedStrings(body []byte) string {
	var all strings.Builder
	for decoder := json.NewDecoder(bytes.NewReader(body)); ; {
		token, err := decoder.Token()
		if err != nil {
			return all.String()
		}
		if text, ok := token.(string); ok {
			all.WriteString(text + "\n")
		}
	}
}

// A block is one part of a message.
type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	Content json.RawMessage `json:"content"` // of a tool result
}

// blocks is a message's content, which may also be sent as a bare string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(b))
}

// sendEvent writes one server-sent event, whose data is its type followed by members.
func sendEvent(w io.Writer, kind, members string) {
	if members != "" {
		members = "," + members
	}
	// A write fails only if the agent has gone.
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, members)
}

// sendData writes one server-sent event that has no type.
func sendData(w io.Writer, data string) {
	_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
}
