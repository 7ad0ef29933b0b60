package claude

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
)

// lookBack is how much of a transcript's end is searched for the call, beside the call's own size.
const lookBack = 1 << 20

// refusal starts the result, as JSON, of a call that got a No or an Escape at the terminal.
const refusal = `"The user doesn't want to proceed`

// A Transcript shows when the terminal has answered a request, of which Claude
// tells a waiting hook nothing. Its format is not documented, so it is only ever
// a reason to withdraw a request.
type Transcript struct {
	request *hookjson.Payload
	file    *os.File // nil until Claude has made it
	partial []byte
	calls   map[string]bool // the unanswered calls that the request could be
	found   bool            // there has been one
	refused bool            // the last of them to end was turned down
}

type transcriptRow struct {
	Type      string `json:"type"`
	ToolUseID string `json:"toolUseId"`
	Message   struct {
		Content []struct {
			Type      string         `json:"type"`
			ID        string         `json:"id"`
			Name      string         `json:"name"`
			Input     jsontext.Value `json:"input"`
			ToolUseID string         `json:"tool_use_id"`
			Content   jsontext.Value `json:"content"`
			IsError   bool           `json:"is_error"`
		} `json:"content"`
	} `json:"message"`
}

// Watch follows the call behind a permission request. It returns nil for a
// subagent's, whose dialog waits for the hook.
func Watch(payload []byte) agent.Terminal {
	p, err := hookjson.Parse(Provider, payload)
	if err != nil || p.Source.Agent != "" {
		return nil
	}
	return &Transcript{request: p, calls: map[string]bool{}}
}

// Answered reports whether the call has been seen waiting, and every call that
// it could be has been answered since. Claude writes late, so even the file may
// come after the request.
func (t *Transcript) Answered() bool {
	if t.file == nil {
		t.open()
	}
	if t.file != nil {
		t.read()
	}
	t.found = t.found || len(t.calls) > 0
	return t.found && len(t.calls) == 0
}

// Refused reports whether the call ended with a No at the terminal.
func (t *Transcript) Refused() bool { return t.refused }

// Close releases the file.
func (t *Transcript) Close() { _ = t.file.Close() }

// open leaves file nil unless the transcript is there, and is a regular file.
func (t *Transcript) open() {
	t.file = hookjson.OpenTranscript(t.request.Get("transcript_path").Text())
	if t.file == nil {
		return
	}
	callSize := int64(len(t.request.Get("tool_input").Raw()))
	_, _ = t.file.Seek(-lookBack-callSize, io.SeekEnd) // a shorter file stays at its start
}

// read takes in the new rows.
func (t *Transcript) read() {
	more, _ := io.ReadAll(t.file) // a hint may fail
	text := append(t.partial, more...)
	end := bytes.LastIndexByte(text, '\n') + 1
	t.partial = bytes.Clone(text[end:])
	for line := range bytes.Lines(text[:end]) {
		var row transcriptRow
		if json.Unmarshal(line, &row, jsontext.AllowInvalidUTF8(true)) != nil {
			continue
		}
		if row.Type == "call-started" {
			t.end(row.ToolUseID, false)
		}
		for _, block := range row.Message.Content {
			switch block.Type {
			case "tool_result":
				t.end(block.ToolUseID, block.IsError && bytes.HasPrefix(block.Content, []byte(refusal)))
			case "tool_use":
				if block.Name == t.request.Tool && sameCall(t.request, block.Input) {
					t.calls[block.ID] = true
				}
			}
		}
	}
}

func (t *Transcript) end(call string, refused bool) {
	if t.calls[call] {
		t.refused = refused
		delete(t.calls, call)
	}
}

// sameCall compares what the model wrote with what Claude made of it, which has
// absolute paths, default values, and no leading cd.
func sameCall(p *hookjson.Payload, written jsontext.Value) bool {
	input, err := strictjson.Parse(written)
	if err != nil {
		return false
	}
	if p.Tool == planTool {
		return true
	}
	for _, m := range input.Members() {
		if !sameArgument(m.Name, m.Value, p.Input.Get(m.Name)) {
			return false
		}
	}
	return true
}

func sameArgument(name string, written, asked strictjson.Value) bool {
	switch {
	case bytes.Equal(written.Canonical(), asked.Canonical()):
		return true
	case name == "command":
		return strings.HasPrefix(written.Text(), "cd ") && strings.HasSuffix(written.Text(), "&& "+asked.Text())
	case strings.HasSuffix(name, "_path"):
		return strings.HasSuffix(asked.Text(), "/"+strings.TrimPrefix(written.Text(), "./"))
	}
	return false
}
