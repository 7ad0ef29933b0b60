package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
)

// A Copy is one reading of a card that was copied from the chat.
type Copy struct {
	Card    string // as it was first sent
	Closing string // the closing line, without its receipt and its sequel
	Receipt string
	Sequel  string // what the closing line says became of a parked request, in our own words

	HasOtherStatus bool // it ends in the status line of an open card
}

// A Match is what the ledger holds on one card.
type Match struct {
	asked, answered *evidence
	copied          Copy  // the reading that was asked
	receiptRow      int64 // the row that the card's receipt names, if it has one
	key             fingerprint.Key
	chain           ledger.Verification
}

// evidence is one row. Its texts may be anyone's, so they are checked before they are printed.
type evidence struct {
	Event      string    `json:"event"`
	Display    string    `json:"display_fingerprint"`
	Provider   string    `json:"provider"`
	Action     string    `json:"action"`
	Decision   string    `json:"decision"`
	Reason     string    `json:"reason"`
	Outcome    string    `json:"outcome"`
	AskedAt    time.Time `json:"asked_at"`
	AnsweredAt time.Time `json:"answered_at"`
	Number     int64     `json:"chain_seq"`
	MAC        string    `json:"chain_mac"`
	Closing    string    `json:"closing_hash"`
	CodeRef    string    `json:"code_ref"` // rows from before receipts have none

	at        ledger.Position
	authentic bool
}

// Find looks for a card that read exactly as one of copies. A row that was
// written under the key outranks one that was not.
func Find(directory, dataDir string, copies []Copy) (m Match, err error) {
	var hashes []string
	for _, c := range copies {
		hashes = append(hashes, fingerprint.OfText(c.Card).String())
		_, _ = fmt.Sscan(c.Receipt, &m.receiptRow) // not every reading has one
	}
	m.key, _ = ledger.ReadKey(dataDir) // Verify reports its absence, and no row is authentic then
	m.chain, err = ledger.Verify(directory, dataDir, func(at ledger.Position, line []byte, authentic bool) {
		e := &evidence{at: at, authentic: authentic}
		mentioned := slices.ContainsFunc(hashes, func(hash string) bool { return bytes.Contains(line, []byte(hash)) })
		if !mentioned {
			return
		}
		if json.Unmarshal(line, e) != nil || !slices.Contains(hashes, e.Display) {
			return
		}
		kept := &m.asked
		if e.Event == ledger.Answered {
			kept = &m.answered
		}
		if *kept == nil || authentic && !(*kept).authentic {
			*kept = e
			m.copied = copies[slices.Index(hashes, e.Display)]
		}
	})
	return m, err
}

// Agrees reports whether the card was asked, and the ledger bears out its closing line and its receipt.
func (m Match) Agrees() bool {
	found := m.asked != nil || m.answered != nil
	return found && !slices.ContainsFunc(m.findings(), func(f finding) bool { return f.disagrees })
}

// describe says when a row's event took place, with those of its labels that are safe to print.
func (e *evidence) describe(what string, when time.Time, labels ...string) string {
	var safe []string
	for _, text := range labels {
		if label := Label(text); label != "" {
			safe = append(safe, label)
		}
	}
	vouches := "vouches for"
	if !e.authentic {
		vouches = "does NOT vouch for"
	}
	return fmt.Sprintf("%s %s: %s\n  The chain %s this row (%s).\n", what, ledger.Time(when), strings.Join(safe, ", "), vouches, e.at)
}

func (m Match) String() string {
	var b strings.Builder
	if e := m.asked; e != nil {
		b.WriteString(e.describe("Asked", e.AskedAt, e.Provider, e.Action))
	}
	switch {
	case m.answered != nil:
		e := m.answered
		b.WriteString(e.describe("Ended", e.AnsweredAt, e.Decision, e.Reason, e.Outcome))
	case m.asked != nil:
		b.WriteString("No ending is recorded yet.\n")
	case m.receiptRow > 0 && m.receiptRow <= m.chain.Pruned:
		fmt.Fprintf(&b, "This card cannot be checked: its receipt names row %d, and the retention has deleted rows 1 to %d.\n", m.receiptRow, m.chain.Pruned)
	case m.receiptRow == 0 && m.chain.Pruned > 0:
		fmt.Fprintf(&b, "No row that is kept has exactly this text. The retention has deleted rows 1 to %d, so this card's may be gone.\n", m.chain.Pruned)
	default:
		b.WriteString("No card with exactly this text was asked. Copy the whole message, and change nothing.\n")
	}
	for _, f := range m.findings() {
		b.WriteString(f.words + "\n")
	}
	if m.chain.Fault != "" {
		fmt.Fprintf(&b, "The chain is broken, so rows may be missing: %s\n", m.chain.Fault)
	}
	return b.String()
}
