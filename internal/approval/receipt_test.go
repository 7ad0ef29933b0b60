package approval_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
)

// match looks a card up as audit match does.
func (r *rig) match(text string) report.Match {
	var copies []report.Copy
	for _, reading := range render.Readings(text) {
		line, sequel := cards.ClosingLine(reading)
		copies = append(copies, report.Copy{Card: reading.Card, Closing: line, Receipt: reading.Receipt, Sequel: sequel})
	}
	return Must(report.Find(ledger.Directory(r.dir), r.dir, copies))
}

func TestClosingLineAndReceiptAreChecked(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make")
		open := r.card("make").text()
		Equal(t, "an ending on an open card", r.match(open+"\n» Allowed once").Agrees(), false)
		r.tap(r.card("make"), "Deny")
		settled := r.card("make").text()
		unreceipted, receipt, _ := strings.Cut(settled, " · receipt ")
		Equal(t, "receipt", receipt, "2 "+r.rows()[1].ChainMAC[:12])
		for text, want := range map[string]bool{
			open:                               true,
			settled:                            true,
			unreceipted:                        true,
			unreceipted + " · receipt pending": true,
			unreceipted + " · receipt 2 000000000000":                     false,
			unreceipted + " · receipt 1" + receipt[1:]:                    false,
			unreceipted + " · receipt 2":                                  false,
			strings.Replace(settled, "» Denied", "» Allowed once", 1):     false,
			strings.Replace(unreceipted, "» Denied", "» Allowed once", 1): false,
			open + "\n» Allowed once · lead":                              false,
		} {
			Equal(t, text, r.match(text).Agrees(), want)
		}
	})
}

func TestReceiptShowsACutLedger(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make")
		file := filepath.Join(ledger.Directory(r.dir), "approval-audit.jsonl")
		head := filepath.Join(r.dir, "audit.head")
		rowsBefore := Read(file)
		headBefore := Read(head)
		r.tap(r.card("make"), "Allow once")
		Write(file, rowsBefore)
		Write(head, headBefore)
		m := r.match(r.card("make").text())
		Equal(t, "agrees", m.Agrees(), false)
		Contains(t, m.String(), "rows may have been removed")
		Lacks(t, m.String(), "broken")
	})
}

func TestPendingReceiptIsFilledIn(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make")
		r.prompt(Bash("ls -l"), 0)
		release := HoldLedgerLock(r.dir)
		r.tap(r.card("make"), "Allow once")
		pass(timeout)
		Contains(t, r.card("make").text(), " · receipt pending")
		Contains(t, r.card("ls -l").text(), "still waiting", " · receipt pending")
		release()
		pass(2 * time.Second)
		Contains(t, r.match(r.card("make").text()).String(), "closing line agrees", "receipt agrees with row 3")
		Contains(t, r.match(r.card("ls -l").text()).String(), "closing line agrees", "receipt agrees with row 4")
		Equal(t, "the parked card keeps its button", len(r.card("ls -l").Buttons), 1)
	})
}

func TestStopDoesNotWaitForAPendingReceipt(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make")
		defer HoldLedgerLock(r.dir)()
		r.Close(t.Context())
		Contains(t, r.card("make").text(), "approvalbot stopped", " · receipt pending")
	})
}

func TestParkedCardMatchesWhateverBecameOfIt(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		p := r.prompt(Bash("make"), 0)
		pass(timeout)
		parked := r.card("make").text()
		Equal(t, "parked", r.match(parked).Agrees(), true)
		p.leave()
		pass(time.Second)
		Contains(t, r.match(r.card("make").text()).String(), "closing line agrees", `"Cancelled: the asker is gone" come after`)
		for _, forged := range []string{"Allowed once", "Denied", "All is well"} {
			Equal(t, forged, r.match(strings.Replace(parked, "The agent is still waiting", forged, 1)).Agrees(), false)
		}
	})
}
