package cards

import (
	"context"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// A Place is where a message stands.
type Place = ask.Place

// A Presenter shows messages to operators. Its calls block until they succeed
// or give up. Cancelling the context drops a call that is waiting its turn, but
// not one on the wire, so that the place of a delivered card is never lost.
// A card that arrives after its Send has given up is the presenter's to close.
type Presenter interface {
	// Send delivers m to a chat, in reply to the message in to, if it names one.
	Send(ctx context.Context, to Place, m Message) (Place, error)
	Edit(ctx context.Context, at Place, m Message) error
	// Disarm removes a message's buttons and keeps its text.
	Disarm(ctx context.Context, at Place) error
}

// A Message is a text with rows of buttons.
type Message struct {
	Text    render.Text
	Buttons [][]Button
	Topic   int // of a forum, for a send; zero is its general one

	Urgent   bool // an open request waits on it
	Closing  bool // it takes the buttons off a settled card
	Awaited  bool // an operator has just acted, and is looking for it
	Silent   bool // it arrives without a sound
	Patient  bool // keep trying for as long as the context lasts
	Optional bool // a chat that refuses it is no fault
	Origin   action.Origin
	Session  fingerprint.Keyed // hosts and sessions take turns
}

// A Button sends its token when tapped.
type Button struct {
	Label render.Text
	Token string
	Tone  Tone
}

// A Tone is what a button's colour should say.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Allowing
	Denying
)

// An Actor is the person behind a tap or a reply.
type Actor = ask.Actor

// A Tap is a pressed button. Nothing in it is trusted.
type Tap struct {
	Actor Actor
	On    Place
	Topic int
	Text  string // of the message, as it read when tapped
	Token string
}

// A Reply is text typed just now in reply to a message.
type Reply struct {
	Actor   Actor
	To      Place
	Quoted  string // the text of that message
	Message int    // the reply's own id
	Text    string

	Formatted  bool // Telegram may have taken characters of it for formatting
	BeforeEdit bool // that message was edited after the reply was sent
}

// Feedback tells a person what their tap or reply did.
type Feedback struct {
	Text   render.Text
	Taken  bool // the answer counted
	Orphan bool // the message has buttons that nothing else will remove

	Buttons []Button // go under the response to a reply
	Redraw  *Message // takes the place of the message that was tapped
}

// Message returns the response to a reply.
func (f Feedback) Message() Message {
	m := Message{Text: f.Text}
	if len(f.Buttons) > 0 {
		m.Buttons = [][]Button{f.Buttons}
	}
	return m
}
