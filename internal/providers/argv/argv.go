// Package argv is the provider of exec: an argument vector to a request, and a
// verdict to a reply. An allow repeats the asker's nonce and the digest of the
// very bytes that were shown, so it is good for nothing else.
package argv

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/shellquote"
	"approvalbot/internal/snapshot"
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

const (
	hostLabel    = "Over SSH to"
	programLabel = "Program"
)

// Connection says how the daemon serves exec.
func Connection() agent.Connection {
	return agent.Connection{
		Kind:  wire.Exec,
		Read:  Read,
		Reply: Answer,
	}
}

// Read reads a payload.
func Read(data []byte, scene snapshot.Scene) (approval.Input, error) {
	var r Request
	err := json.Unmarshal(data, &r, json.RejectUnknownMembers(true))
	if err != nil || len(r.Args) == 0 || r.Nonce == "" {
		return approval.Input{}, errors.New("this is no request of exec; install the same release on both ends")
	}
	s, err := describe(r, scene)
	// Each run is a session of its own, so no grant or event can reach it.
	source := approval.Source{Provider: snapshot.Exec, Session: r.Nonce}
	return approval.Input{Request: &approval.Request{Source: source, Canonical: data, Snapshot: s, SSH: r.SSH}}, err
}

func validText(raw string) string { return strings.ToValidUTF8(raw, "\uFFFD") }

// Text returns an argument vector as the shell text that a card shows.
func Text(args []string) string { return validText(shellquote.Visible(args...)) }

func describe(r Request, scene snapshot.Scene) (snapshot.Snapshot, error) {
	b := snapshot.New(snapshot.Exec, snapshot.Argv, validText(string(r.Directory)), scene)
	b.Line("User", r.User)
	if r.SSH != "" {
		b.Note(snapshot.UnpinnedRemote)
		b.Address(hostLabel, r.SSH)
	} else {
		b.Line(programLabel, validText(string(r.Program)))
	}
	if r.Stdin {
		b.Note(snapshot.UnseenInput)
	}
	b.Caller()
	b.Command("", Text(texts(r.Args)))
	s, err := b.Build()
	for i, e := range s.Target {
		if e.Label.Raw == hostLabel || e.Label.Raw == programLabel { // a name such as token=x must not hide what follows it
			s.Target[i].Value.Masks = mask.Path(e.Value.Raw).Spans
		}
	}
	return s, err
}

// Answer returns the encoded Reply for a verdict.
func Answer(r *approval.Request, v approval.Verdict) []byte {
	reply := Reply{Why: v.Ending.Error()}
	if v.Grant.Spend(r) {
		reply = Reply{Nonce: r.Session, Digest: approval.Digest(r.Canonical)}
	} else if v.Ending == approval.Denied {
		reply.Why = v.Denial()
	}
	encoded, _ := json.Marshal(reply) // no reply is no allow
	return encoded
}
