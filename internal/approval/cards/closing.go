package cards

import (
	"context"
	"errors"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// stillWaiting ends a parked request's closing line, until the words of a later ending take its place.
const stillWaiting = "The agent is still waiting"

// ClosingLine returns the line that an ask's row vouches for.
func (f *Face) ClosingLine(a ask.Ask) string { return f.closing(a, "").Text.LastStatus() }

func (f *Face) closing(a ask.Ask, sequel string) Message {
	words := f.outcome(a)
	buttons := f.keepButtons(a.Outcome)
	if buttons != nil {
		words = f.keepOffer(a.Outcome)
	}
	if sequel != "" {
		words += ". " + sequel
	}
	m := f.message(f.Card.Settled(words, strings.Join(namesOf(a.Deciders()), ", "), a.Outcome.At))
	m.Buttons = buttons
	m.Urgent = false
	m.Closing = true
	m.Awaited = a.Outcome.By.ID != 0
	m.Patient = true
	return m
}

// Park has the copies of a card say that the agent still waits, and offer Ask again. parked ends when it waits no more.
func (d Desk) Park(parked context.Context, f *Face, a ask.Ask, copies []Place, receipt *ledger.Receipt) {
	m := f.closing(a, stillWaiting)
	m.Buttons = [][]Button{{f.button(ask.Button{Verb: ask.AskAgain})}}
	if pending, _ := d.show(parked, copies, m, receipt); pending {
		d.fillIn(parked, copies, m, receipt)
	}
}

// Close has the copies of a card say what happened. A receipt that is pending
// is filled in once its row is written, and a stop does not wait for that.
func (d Desk) Close(f *Face, a ask.Ask, copies []Place, receipt *ledger.Receipt) error {
	m := f.closing(a, a.Parking.Sequel.Error())
	pending, err := d.show(d.Life, copies, m, receipt)
	if pending {
		go d.fillIn(d.Life, copies, m, receipt)
	}
	return err
}

func (d Desk) show(ctx context.Context, copies []Place, m Message, receipt *ledger.Receipt) (pending bool, err error) {
	shown := receipt.String()
	m.Text = m.Text.WithReceipt(shown)
	for _, at := range copies {
		err = errors.Join(err, d.Presenter.Edit(ctx, at, m))
	}
	return shown == ledger.PendingReceipt, err
}

func (d Desk) fillIn(ctx context.Context, copies []Place, m Message, receipt *ledger.Receipt) {
	select {
	case <-receipt.Issued():
		m.Awaited = false
		_, _ = d.show(ctx, copies, m, receipt)
	case <-ctx.Done():
	}
}

// CloseLeftover closes a card of an earlier run. Its text was not kept, so a reply says what happened.
func (d Desk) CloseLeftover(left journal.Leftover, at Place) error {
	words := "approvalbot stopped and has restarted, so this card is closed with no decision. An agent that is still waiting asks again."
	e := action.FindEnding(func(e action.Ending) bool { return ledger.EndingOf(e) == left.Ending })
	if e != action.NoEnding && e != action.Stopped {
		words = "approvalbot restarted before it could update this card. " + e.Error() + "."
	}
	if e.LeavesPromptUp() {
		words += " An agent that is still waiting asks again."
	}
	if err := d.Presenter.Disarm(d.Life, at); err != nil {
		return err
	}
	_, err := d.Presenter.Send(d.Life, at, Message{Text: render.Say(words), Patient: true})
	return err
}

// ClosingLine returns the closing line of a copied card as its row vouches for it, or
// nothing if the card has none. What became of a parked request is known only after
// the row is written, so those words are returned apart, as the sequel.
func ClosingLine(r render.Reading) (line, sequel string) {
	words, rest, _ := strings.Cut(r.Status, " · ")
	first, second, _ := strings.Cut(words, ". ")
	isSequel := second == stillWaiting || endingWorded(second).Decision() == "invalidated" // never a decision from the phone
	if endingWorded(first).LeavesPromptUp() && isSequel {
		return first + " · " + rest, second
	}
	claim, _, _ := strings.Cut(first, ":")
	if r.LooksSettled() || endingWorded(first) != action.NoEnding || endingWorded(claim) != action.NoEnding {
		return r.Status, ""
	}
	return "", ""
}

func endingWorded(words string) action.Ending {
	return action.FindEnding(func(e action.Ending) bool { return e.Error() == words })
}
