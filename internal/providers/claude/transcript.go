package claude

import (
	"bytes"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/strictjson"
)

// lookBack is how much of a transcript's end is searched for the call, beside the call's own size.
const lookBack = 1 << 20

// A Transcript shows when the terminal has answered a request, of which Claude
// tells a waiting hook nothing. Its format is not documented, so it is only ever
// a reason to withdraw a request.
type Transcript struct {
	file    *os.File
	partial []byte
	calls   map[string]bool // the unanswered calls that the request could be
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
		} `json:"content"`
	} `json:"message"`
}

// Watch finds the call behind a permission request. It returns nil if it cannot.
func Watch(payload []byte) *Transcript {
	p, err := hookjson.Parse(snapshot.Claude, payload)
	if err != nil || p.Event != hookjson.PermissionRequest || p.Source.Agent != "" {
		return nil
	}
	file, err := os.OpenFile(p.Get("transcript_path").Text(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	t := &Transcript{file: file, calls: map[string]bool{}}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if _, err := file.Seek(max(0, info.Size()-lookBack-int64(len(payload))), io.SeekStart); err == nil {
			t.read(p)
		}
	}
	if len(t.calls) == 0 {
		t.Close()
		return nil
	}
	return t
}

// Answered reports whether every call that the request could be has been answered.
func (t *Transcript) Answered() bool {
	t.read(nil)
	return len(t.calls) == 0
}

// Close releases the file.
func (t *Transcript) Close() { _ = t.file.Close() }

// read takes in the new rows. Calls are added only while p is given.
func (t *Transcript) read(p *hookjson.Payload) {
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
			delete(t.calls, row.ToolUseID)
		}
		for _, block := range row.Message.Content {
			if block.Type == "tool_result" {
				delete(t.calls, block.ToolUseID)
			} else if p != nil && block.Type == "tool_use" && block.Name == p.Tool && sameCall(p, block.Input) {
				t.calls[block.ID] = true
			}
		}
	}
}

// sameCall compares what the model wrote with what Claude made of it, which has
// absolute paths, default values, and no leading cd.
func sameCall(p *hookjson.Payload, written jsontext.Value) bool {
	input, err := strictjson.Parse(written)
	if err != nil {
		return false
	}
	for _, m := range input.Members() {
		asked := p.Input.Get(m.Name)
		switch {
		case p.Tool == planTool, bytes.Equal(asked.Canonical(), m.Value.Canonical()):
		case m.Name == "command" && strings.HasPrefix(m.Value.Text(), "cd ") && strings.HasSuffix(m.Value.Text(), "&& "+asked.Text()):
		case strings.HasSuffix(m.Name, "_path") && strings.HasSuffix(asked.Text(), "/"+strings.TrimPrefix(m.Value.Text(), "./")):
		default:
			return false
		}
	}
	return true
}
