package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// An Editor plays the editor's side of the Agent Client Protocol, in one session.
type Editor struct {
	m       *Machine
	input   io.WriteCloser
	output  string // the file that holds all that the agent has said
	run     *Run
	session string
	lastID  int
}

// A Permission is a prompt that the editor shows.
type Permission struct{ message acpMessage }

type acpMessage struct {
	ID     *int   `json:"id"`
	Method string `json:"method"`
	Params struct {
		RequestID *int            `json:"requestId"`
		ToolCall  json.RawMessage `json:"toolCall"`
		Options   []struct {
			ID   string `json:"optionId"`
			Kind string `json:"kind"`
		} `json:"options"`
	} `json:"params"`
	Result struct {
		SessionID  string `json:"sessionId"`
		StopReason string `json:"stopReason"`
	} `json:"result"`
}

// OpenEditor starts an agent's command, and opens a session in the project. The command
// starts in the home folder, so only the protocol can tell where the session is.
func (m *Machine) OpenEditor(command ...string) *Editor {
	m.t.Helper()
	e := &Editor{m: m, output: filepath.Join(m.root, "acp.jsonl")}
	output, err := os.Create(e.output)
	m.must(err)
	defer func() { _ = output.Close() }()
	cmd := m.command(command[0], command[1:]...)
	cmd.Dir = m.Home
	cmd.Stdout = output
	e.input, err = cmd.StdinPipe()
	m.must(err)
	e.run = m.launch("acp", cmd)

	e.awaitResult(e.request("initialize", `{"protocolVersion":1,"clientCapabilities":{}}`))
	opened := e.awaitResult(e.request("session/new", fmt.Sprintf(`{"cwd":%s,"mcpServers":[]}`, toJSON(m.Project))))
	e.session = toJSON(opened.Result.SessionID)
	return e
}

// Prompt starts a turn. The function that it returns waits for the turn's end, and gives the reason.
func (e *Editor) Prompt(text string) (awaitEnd func() string) {
	e.m.t.Helper()
	id := e.request("session/prompt", fmt.Sprintf(`{"sessionId":%s,"prompt":[{"type":"text","text":%s}]}`, e.session, toJSON(text)))
	return func() string { return e.awaitResult(id).Result.StopReason }
}

// AwaitPermission waits for a prompt about a call that holds text.
func (e *Editor) AwaitPermission(text string) Permission {
	e.m.t.Helper()
	return Permission{e.await("a prompt about "+text, func(m acpMessage) bool {
		return m.Method == "session/request_permission" && bytes.Contains(m.Params.ToolCall, []byte(text))
	})}
}

// Answer picks the option of a kind, such as allow_once.
func (e *Editor) Answer(p Permission, kind string) {
	e.m.t.Helper()
	for _, option := range p.message.Params.Options {
		if option.Kind == kind {
			e.send(`"id":%d,"result":{"outcome":{"outcome":"selected","optionId":%s}}`, *p.message.ID, toJSON(option.ID))
			return
		}
	}
	e.m.t.Fatalf("the prompt has no option of the kind %s", kind)
}

// AwaitWithdrawal waits until the editor is told to close a prompt.
func (e *Editor) AwaitWithdrawal(p Permission) {
	e.m.t.Helper()
	e.await("the prompt's withdrawal", func(m acpMessage) bool {
		return m.Method == "$/cancel_request" && *m.Params.RequestID == *p.message.ID
	})
}

// Stop cancels the turn, and answers its open prompt as the protocol requires.
func (e *Editor) Stop(p Permission) {
	e.m.t.Helper()
	e.send(`"method":"session/cancel","params":{"sessionId":%s}`, e.session)
	e.send(`"id":%d,"result":{"outcome":{"outcome":"cancelled"}}`, *p.message.ID)
}

// Close ends the agent's input, and returns its stderr once it has exited.
func (e *Editor) Close() string {
	e.m.t.Helper()
	e.m.must(e.input.Close())
	return e.run.Wait()
}

func (e *Editor) request(method, params string) (id int) {
	e.m.t.Helper()
	e.lastID++
	e.send(`"id":%d,"method":%q,"params":%s`, e.lastID, method, params)
	return e.lastID
}

func (e *Editor) send(members string, args ...any) {
	e.m.t.Helper()
	_, err := fmt.Fprintf(e.input, `{"jsonrpc":"2.0",`+members+"}\n", args...)
	e.m.must(err)
}

func (e *Editor) awaitResult(id int) acpMessage {
	e.m.t.Helper()
	return e.await(fmt.Sprint("the result of request ", id), func(m acpMessage) bool {
		return m.Method == "" && m.ID != nil && *m.ID == id
	})
}

func (e *Editor) await(what string, matches func(acpMessage) bool) acpMessage {
	e.m.t.Helper()
	var output []byte
	var messages []acpMessage
	found := eventually(func() bool {
		output, _ = os.ReadFile(e.output) // OpenEditor made it
		messages = readMessages(output)
		return slices.ContainsFunc(messages, matches)
	})
	if !found {
		e.m.t.Fatalf("gave up waiting for %s; the agent last said:\n%s", what, output[max(0, len(output)-4000):])
	}
	return messages[slices.IndexFunc(messages, matches)]
}

// readMessages skips a line that is still being written.
func readMessages(output []byte) (messages []acpMessage) {
	for line := range bytes.Lines(output) {
		var m acpMessage
		if json.Unmarshal(line, &m) == nil {
			messages = append(messages, m)
		}
	}
	return messages
}
