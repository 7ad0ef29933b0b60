package ledger

import (
	"fmt"

	"approvalbot/internal/fingerprint"
)

// receiptDigits is how much of a row's MAC a receipt shows.
const receiptDigits = 12

// PendingReceipt is the text of a receipt whose row is owed.
const PendingReceipt = "pending"

// A Receipt names a row once that is written. On a card, it witnesses the row from off the machine.
type Receipt struct {
	issued chan struct{}
	text   string // set before issued is closed
}

// Issued is closed once the row is written. It stays open for a row that was dropped.
func (r *Receipt) Issued() <-chan struct{} { return r.issued }

// String returns the row's number and the start of its MAC, or PendingReceipt.
func (r *Receipt) String() string {
	select {
	case <-r.issued:
		return r.text
	default:
		return PendingReceipt
	}
}

// ReceiptText returns the receipt for the row with this number and MAC.
func ReceiptText(number int64, mac string) string {
	return fmt.Sprintf("%d %.*s", number, receiptDigits, mac)
}

// ClosingHash binds a closing line, without its receipt, to its card. The card holds
// random bits that are stored nowhere, so even the key's holder cannot guess an answer from the hash.
func ClosingHash(key fingerprint.Key, card, closingLine string) string {
	return key.Ref("closing", card, closingLine).String()
}

// Expect returns the receipt of a row that is about to be appended for the first time.
func (l *Ledger) Expect(row Row) *Receipt {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := &Receipt{issued: make(chan struct{})}
	l.expected[row.dedupKey()] = r
	return r
}

// issue completes the receipt of a written row, if one is expected.
func (l *Ledger) issue(dedup string, number int64, mac string) {
	r := l.expected[dedup]
	if r == nil {
		return
	}
	delete(l.expected, dedup)
	r.text = ReceiptText(number, mac)
	close(r.issued)
}

// issueFound completes the receipt of a row that reached the disk although its write failed.
func (l *Ledger) issueFound(dedup string, line []byte) {
	if l.expected[dedup] == nil {
		return
	}
	if found, ok := authentic(l.key, line); ok {
		l.issue(dedup, found.Seq, found.MAC)
	}
}
