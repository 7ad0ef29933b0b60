// Package wire is the daemon's Unix socket. A client sends a hello and the
// agent's bytes, and reads lines of JSON until one is final. It can ask and
// withdraw; nothing that it can send answers a request.
//
// A connection starts with a Hello, and Size bytes of payload. For an event, one Answer ends it.
// A request, whose Hello has Context, goes on like this:
//
//	client  Update{ContextSize}, and so many bytes of context
//	daemon  Answer{Waiting, TimeoutMS, AtDeadline}: it is open
//	daemon  Answer{Waiting, WantsContext}: a parked request is asked anew
//	daemon  Answer{Waiting, Confirm}: an operator has allowed, and the pins are to be checked within 10 seconds
//	client  Update{Confirmed}, or Update{Withdraw}; after Answer{Changed} it asks anew
//	daemon  Answer{Reply}, Answer{Note} or an empty Answer, which is no decision
//
// Closing the connection withdraws the request. A session's events and requests take effect in the order
// in which they connected. Through a hub each connection is a yamux stream, before which the relay puts
// a Hello of its own that names the host. A daemon that meets another Version or an unknown Kind decides nothing.
package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/inspect/ruling"
)

const (
	// Version is the version of the protocol, on the socket and through a relay.
	Version = 2
	// MaxPayload is the size of the largest payload.
	MaxPayload = 8 << 20

	maxClientLine = 4 << 10
	maxDaemonLine = 2 * MaxPayload
)

// A Kind says what a connection is for.
type Kind string

// The kinds of connection that are no agent's. An agent's own are in its descriptor.
const (
	Exec      Kind = "exec"
	Status    Kind = "status"
	Relay     Kind = "relay"      // names the host of the hello that follows
	Report    Kind = "agents"     // says which agents a joined machine has
	StopCheck Kind = "stop-check" // whether the client's machine is stopped
	Link      Kind = "link"       // a relay holds it open for as long as its host is joined

	// A daemon takes these from its own machine alone.
	ListHosts Kind = "hosts"
	DropHost  Kind = "hosts-drop"
	AdmitHost Kind = "hosts-admit"
)

// A Hello opens a connection. Size bytes of payload follow it.
type Hello struct {
	Version   int    `json:"version"`
	Kind      Kind   `json:"kind"`
	Size      int    `json:"size,omitzero"`
	Oversized bool   `json:"oversized,omitzero"` // the payload is only the start of one past the limit
	Attended  bool   `json:"attended,omitzero"`  // the agent runs in a terminal
	Headless  bool   `json:"headless,omitzero"`  // the agent is known to have none
	Host      string `json:"host,omitzero"`      // of a Relay or a Link, or the one to drop or admit
	Release   string `json:"release,omitzero"`   // of the joined machine, in its greeting and its Link
	Since     int64  `json:"since,omitzero"`     // when a Link began, in Unix seconds

	Context   bool  `json:"context,omitzero"`    // a request's context follows the payload
	Parks     bool  `json:"parks,omitzero"`      // it stays for as long as the agent's own prompt is up
	TimeoutMS int64 `json:"timeout_ms,omitzero"` // it waits no longer than this

	Editable bool   `json:"editable,omitzero"` // the client can ask anew with an operator's command
	IsEdit   bool   `json:"is_edit,omitzero"`  // it is doing so
	Replaces string `json:"replaces,omitzero"` // in hex, the digest by which events name the call that was edited

	Agents Agents `json:"agents,omitzero"` // of a Report

	// Ruling is the guard's, if it has judged the call that the payload is about.
	Ruling *ruling.Ruling `json:"ruling,omitzero"`
}

// Agents are the names of a machine's agents, with blanks between them.
type Agents struct {
	Hooked  string `json:"hooked,omitzero"`
	Guarded string `json:"guarded,omitzero"`
}

// An Update is a later line from a client.
type Update struct {
	Withdraw string `json:"withdraw,omitzero"` // why the request is taken back
	Loaded   string `json:"loaded,omitzero"`   // a session that an attachment has begun to serve
	Closed   string `json:"closed,omitzero"`   // and one that has ended

	ContextSize int `json:"context_size,omitzero"` // so many bytes of context follow
	Confirmed   int `json:"confirmed,omitzero"`    // the pins hold; it repeats the number in Confirm
}

// An Answer is a line from the daemon. All but Waiting are final.
type Answer struct {
	Waiting     bool   `json:"waiting,omitzero"`
	Reply       []byte `json:"reply,omitzero"` // for the agent
	Note        string `json:"note,omitzero"`  // for a person; it holds no request text
	Unavailable bool   `json:"unavailable,omitzero"`

	// With Waiting, these let a client end the request by its own clock.
	TimeoutMS  int64  `json:"timeout_ms,omitzero"`
	AtDeadline []byte `json:"at_deadline,omitzero"` // the Reply if nobody answers
	Code       string `json:"code,omitzero"`        // on the request's card

	Parks bool `json:"parks,omitzero"` // the request outlasts its deadline

	// With Waiting, these ask something of the client.
	WantsContext bool `json:"wants_context,omitzero"` // a parked request is asked anew
	Confirm      int  `json:"confirm,omitzero"`       // an allow waits for the client to check its pins

	Edit string `json:"edit,omitzero"` // a command to ask about in the place of the request's; it is not allowed

	// Stopped tells the guard whether an operator has stopped its machine. Nil says nothing.
	Stopped *bool `json:"stopped,omitzero"`

	Interrupt Interrupt `json:"interrupt,omitzero"`

	Allowed bool `json:"allowed,omitzero"` // the request may run; for some agents the Reply is then empty
	Denied  bool `json:"denied,omitzero"`  // the Reply tells the agent no
	Changed bool `json:"changed,omitzero"` // the request ended because they had changed
}

// An Interrupt has an attachment end a turn, which it names by the agent's own ids.
type Interrupt struct {
	Session string `json:"session"`
	Turn    string `json:"turn"`
	Reason  string `json:"reason"` // for the model
}

// A Line is anything that is sent as a line.
type Line interface{ maxSize() int }

func (Hello) maxSize() int  { return maxClientLine }
func (Update) maxSize() int { return maxClientLine }
func (Answer) maxSize() int { return maxDaemonLine }

// Write sends one line.
func Write(w io.Writer, line Line) error {
	encoded, err := json.Marshal(line)
	if err == nil {
		_, err = w.Write(append(encoded, '\n'))
	}
	return err
}

// ErrGarbled means that the other end does not speak this protocol.
var ErrGarbled = errors.New("the other end does not speak approvalbot's protocol")

// Read receives one line. Its errors quote none of it.
func Read[L Line](r *bufio.Reader) (line L, err error) {
	text, err := readLine(r, line.maxSize())
	if err != nil {
		return line, err
	}
	if json.Unmarshal(text, &line) != nil {
		return line, ErrGarbled
	}
	return line, nil
}

func readLine(r *bufio.Reader, limit int) ([]byte, error) {
	var text []byte
	for {
		part, err := r.ReadSlice('\n')
		text = append(text, part...)
		if len(text) > limit {
			return nil, ErrGarbled
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return text, err
		}
	}
}

// speaks is in the note with which a daemon of any version refuses another.
const speaks = " speaks protocol "

// ErrOtherVersion means that the daemon has refused this program's Version.
var ErrOtherVersion = errors.New("the daemon speaks another protocol than this approvalbot; install the same release for both, and restart the daemon and any connect")

// Mismatch is the error for a peer of another version.
func Mismatch(peer string, version int) error {
	return fmt.Errorf("%s"+speaks+"%d and this approvalbot speaks %d; install the same release on both ends, and restart the daemon and any connect", peer, version, Version)
}

// ReadPayload reads a payload from a hook's input. Of one past the limit, it returns the start.
func ReadPayload(r io.Reader) (payload []byte, oversized bool, err error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxPayload+1))
	payload, oversized = Bound(data)
	return payload, oversized, err
}

// Bound returns data, or only its start if it is past the limit.
func Bound(data []byte) (payload []byte, oversized bool) {
	const start = 16 << 10
	if len(data) > MaxPayload {
		return bytes.Clone(data[:start]), true
	}
	return data, false
}

// ErrOversized refuses a payload past the limit.
var ErrOversized = errors.New("the payload is larger than 8 MiB, which is the limit; answer at the terminal")
