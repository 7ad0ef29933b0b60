package relay

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient reads JSON as the two ends do. The daemon reads a request strictly.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A message holds the members of JSON-RPC that the relay follows. Params, Result and Error last only as long as the line.
type message struct {
	ID                    jsontext.Value
	Method                string
	Params, Result, Error jsontext.Value
}

// readMessage reads a line. Given only the start of one, it ends with a member that is cut off.
func readMessage(line []byte, whole bool) (m message, ok bool) {
	d := jsontext.NewDecoder(bytes.NewBuffer(line), lenient)
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return m, false
	}
	for d.PeekKind() == '"' {
		token, err := d.ReadToken()
		if err != nil {
			break
		}
		name := token.String()
		rest := line[d.InputOffset():]
		value, err := d.ReadValue()
		if err != nil {
			m.set(name, bytes.TrimLeft(rest, ": \t"))
			break
		}
		m.set(name, value)
	}
	return m, !whole || d.PeekKind() == '}'
}

func (m *message) set(name string, value jsontext.Value) {
	switch name {
	case "id":
		m.ID = value.Clone()
	case "method":
		_ = json.Unmarshal(value, &m.Method, lenient) // anything but a string is no method
	case "params":
		m.Params = value
	case "result":
		m.Result = value
	case "error":
		m.Error = value
	}
}

func (m message) isReply() bool {
	return m.ID != nil && m.Method == "" && (m.Result != nil || m.Error != nil)
}

// answersPermission reports whether a reply could be to a permission request.
func (m message) answersPermission() bool {
	return m.Error != nil || factsOf(m.Result).Outcome != nil
}

// facts are the members of any params or result that the relay follows.
type facts struct {
	SessionID       string         `json:"sessionId"`
	Directory       string         `json:"cwd"`
	RequestID       jsontext.Value `json:"requestId"`
	Outcome         jsontext.Value `json:"outcome"`
	StopReason      string         `json:"stopReason"`
	ProtocolVersion int            `json:"protocolVersion"`
	AgentInfo       struct {
		Name string `json:"name"`
	} `json:"agentInfo"`
}

func factsOf(v jsontext.Value) (f facts) {
	_ = json.Unmarshal(v, &f, lenient) // what cannot be read is not known
	return f
}

// A requestID is an id in one spelling, since a reply may write it in another.
type requestID string

func idOf(raw jsontext.Value) requestID {
	id := jsontext.Value(bytes.Clone(raw))
	_ = id.Canonicalize(jsontext.CanonicalizeRawInts(false)) // else it stays as it was written
	return requestID(id)
}

func replyLine(id jsontext.Value, result []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", id, result)
}

// cancelLine asks the editor to close its prompt.
func cancelLine(id jsontext.Value) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"$/cancel_request","params":{"requestId":%s}}`+"\n", id)
}
