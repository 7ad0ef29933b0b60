package approval

import (
	"context"
	"strings"

	"approvalbot/internal/ledger"
	"approvalbot/internal/render"
)

// A parked request's closing line gains one of these, or the words of a later ending.
const (
	stillWaiting = "The agent is still waiting"
	askedAgain   = "Asked again"
)

// closingHash vouches for the closing line of a settled ask. It is empty if no card was due.
func (b *Broker) closingHash(a *ask) string {
	if len(a.cards) == 0 {
		return ""
	}
	return ledger.ClosingHash(b.StoredKey, a.rendered.Text.String(), a.settledText(a.outcome()).LastStatus())
}

// showClosing edits the copies of a card to m and its receipt. A receipt that
// is pending is filled in once its row is written, and a stop does not wait for that.
func (b *Broker) showClosing(copies []Place, m Message, receipt *ledger.Receipt) error {
	shown := receipt.String()
	err := b.editAll(b.life, copies, withReceipt(m, shown))
	if shown == ledger.PendingReceipt {
		go b.fillInReceipt(b.life, copies, m, receipt)
	}
	return err
}

// fillInReceipt edits the copies again when the receipt is issued, unless ctx ends first.
func (b *Broker) fillInReceipt(ctx context.Context, copies []Place, m Message, receipt *ledger.Receipt) {
	defer b.survive()
	select {
	case <-receipt.Issued():
		m.Awaited = false
		_ = b.editAll(ctx, copies, withReceipt(m, receipt.String())) // the presenter logs its failures
	case <-ctx.Done():
	}
}

func withReceipt(m Message, receipt string) Message {
	m.Text = m.Text.WithReceipt(receipt)
	return m
}

// ClosingLine returns the closing line of a copied card as its row vouches for it, or
// nothing if the card has none. What became of a parked request is known only after
// the row is written, so those words are returned apart, as the sequel.
func ClosingLine(r render.Reading) (line, sequel string) {
	words, rest, _ := strings.Cut(r.Status, " · ")
	first, second, _ := strings.Cut(words, ". ")
	if endingWorded(first).leavesPromptUp() && isSequel(second) {
		return first + " · " + rest, second
	}
	claim, _, _ := strings.Cut(first, ":")
	if r.LooksSettled() || endingWorded(first) != 0 || endingWorded(claim) != 0 {
		return r.Status, ""
	}
	return "", ""
}

// isSequel is never true of words that claim a decision from the phone.
func isSequel(words string) bool {
	later := endingWorded(words)
	return words == stillWaiting || words == askedAgain || later.labels().Decision == "invalidated"
}

// endingWorded returns the ending that a card gives in these words, or zero.
func endingWorded(words string) Ending {
	for e := range Ending(len(endings)) {
		if e.Error() == words {
			return e
		}
	}
	return 0
}
