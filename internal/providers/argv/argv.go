// Package argv is the provider of exec: an argument vector to a request, and a
// verdict to a reply. An allow repeats the asker's nonce and the digest of the
// very bytes that were shown, so it is good for nothing else.
package argv

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

// A Request is the payload of exec. Arguments and paths need not be UTF-8.
type Request struct {
	Nonce     string   `json:"nonce"`
	Args      [][]byte `json:"args"`
	Program   []byte   `json:"program,omitzero"` // what Args[0] resolves to, unless it runs over SSH
	Directory []byte   `json:"directory"`
	User      string   `json:"user"`
	SSH       string   `json:"ssh,omitzero"`
	Stdin     bool     `json:"stdin,omitzero"`

	Reason    string            `json:"reason,omitzero"`
	SudoUser  string            `json:"sudo_user,omitzero"`
	Variables []action.Variable `json:"variables,omitzero"`
}

// A Reply is an allow if it holds a nonce and a digest.
type Reply struct {
	Nonce  string `json:"nonce,omitzero"`
	Digest []byte `json:"digest,omitzero"`
	Why    string `json:"why,omitzero"` // of any other ending
}

func texts(raw [][]byte) (args []string) {
	for _, arg := range raw {
		args = append(args, string(arg))
	}
	return args
}

// Connection says how the daemon serves exec.
func Connection() agent.Connection {
	return agent.Connection{
		Kind:  wire.Exec,
		Read:  Read,
		Reply: Answer,
	}
}

// Read reads a payload.
func Read(data []byte) (action.Input, error) {
	var r Request
	err := json.Unmarshal(data, &r, json.RejectUnknownMembers(true))
	if err != nil || len(r.Args) == 0 || r.Nonce == "" {
		return action.Input{}, errors.New("this is no request of exec; install the same release on both ends")
	}
	a := describe(r)
	a.Canonical = data
	return action.Input{Action: a}, nil
}

func validText(raw string) string { return strings.ToValidUTF8(raw, "\uFFFD") }

// Text returns an argument vector as the shell text that a card shows.
func Text(args []string) string { return validText(shellquote.Visible(args...)) }

func describe(r Request) *action.Action {
	// Each run is a session of its own, so no grant or event can reach it.
	a := action.New(action.Source{Provider: action.Exec, Session: r.Nonce}, action.Argv, validText(string(r.Directory)))
	a.SSH = r.SSH
	a.Purpose = r.Reason
	a.Line("User", r.User)
	if r.SSH != "" {
		a.Note(action.UnpinnedRemote)
		a.Add(action.Name{Label: "Over SSH to", Text: r.SSH})
	} else {
		a.Add(action.Name{Label: "Program", Text: validText(string(r.Program))})
	}
	if r.Stdin {
		a.Note(action.UnseenInput)
	}
	if r.SudoUser != "" {
		a.Add(action.Name{Label: "Through sudo by", Text: r.SudoUser})
	}
	for _, variable := range r.Variables {
		a.Add(variable)
	}
	a.Command("", Text(texts(r.Args)))
	return a
}

// Answer returns the encoded Reply for a verdict.
func Answer(r action.Prompt, v action.Verdict) []byte {
	reply := Reply{Why: v.Ending.Error()}
	if v.Allows() {
		reply = Reply{Nonce: r.Session, Digest: action.Digest(r.Canonical)}
	} else if v.Denies() {
		reply.Why = v.Denial
	}
	encoded, _ := json.Marshal(reply) // no reply is no allow
	return encoded
}
