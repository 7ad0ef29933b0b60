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

// A Match is what the ledger holds on one card.
type Match struct {
	asked, answered *evidence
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

	at        ledger.Position
	authentic bool
}

// Find looks for a card that read exactly as one of texts. A row that was
// written under the key outranks one that was not.
func Find(directory, dataDir string, texts []string) (m Match, err error) {
	var hashes []string
	for _, text := range texts {
		hashes = append(hashes, fingerprint.OfText(text).String())
	}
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
		}
	})
	return m, err
}

// Found reports whether the card was asked.
func (m Match) Found() bool { return m.asked != nil || m.answered != nil }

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
		b.WriteString("No ending is recorded: it is still open, or was never answered.\n")
	default:
		b.WriteString("No card with exactly this text was asked. Copy the whole message, and change nothing.\n")
	}
	if m.chain.Fault != "" {
		fmt.Fprintf(&b, "The chain is broken, so rows may be missing: %s\n", m.chain.Fault)
	}
	return b.String()
}
