package report

import (
	"cmp"
	"fmt"

	"approvalbot/internal/ledger"
)

// A finding says how one part of a card's last line stands to the ledger.
type finding struct {
	words     string
	disagrees bool
}

func remark(words string) finding { return finding{words: words} }

func objection(words string) finding { return finding{words: words, disagrees: true} }

// findings judges what the card gained after it was sent.
func (m Match) findings() (all []finding) {
	c := m.copied
	if c.HasOtherStatus {
		all = append(all, remark("The card's last line is no closing line, and nothing vouches for it."))
	}
	if c.Closing != "" {
		all = append(all, m.judgeClosing())
	}
	if c.Sequel != "" {
		all = append(all, remark(fmt.Sprintf("The words %q come after the row is written, so it does not cover them.", c.Sequel)))
	}
	if c.Receipt != "" {
		all = append(all, m.judgeReceipt())
	}
	return all
}

func (m Match) judgeClosing() finding {
	row := cmp.Or(m.answered, m.asked)
	predatesReceipts := row.CodeRef == "" && row.Closing == "" && m.copied.Receipt == ""
	switch {
	case predatesReceipts:
		return remark("The closing line is not checked: this row was written before rows vouched for one.")
	case m.answered == nil:
		return objection("The closing line does NOT agree with the ledger, which has no ending for this card.")
	case !row.authentic:
		return objection("The closing line CANNOT be confirmed by a row that the chain does not vouch for.")
	case row.Closing != ledger.ClosingHash(m.key, m.copied.Card, m.copied.Closing):
		return objection("The closing line does NOT agree with the row: its ending, its names or its time differ.")
	}
	return remark("The closing line agrees with the row.")
}

func (m Match) judgeReceipt() finding {
	row := m.answered
	pending := m.copied.Receipt == ledger.PendingReceipt
	switch {
	case pending && row == nil:
		return objection("The receipt is pending. If approvalbot status shows owed rows, try again once they are written.")
	case pending:
		return remark("The receipt is pending: the row was written after the card was closed.")
	case row == nil:
		return objection("The receipt names a row that the ledger does NOT hold for this card; rows may have been removed.")
	case !row.authentic || m.copied.Receipt != ledger.ReceiptText(row.Number, row.MAC):
		return objection("The receipt does NOT agree with the row: the card or the ledger was changed.")
	}
	return remark(fmt.Sprintf("The receipt agrees with row %d.", row.Number))
}
