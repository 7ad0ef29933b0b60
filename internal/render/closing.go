package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/snapshot"
)

const receiptLead = " · receipt "

// With the time, these fit the room that maxBody leaves.
const (
	maxNames         = 100
	maxWordsAndNames = 190
	maxReceipt       = 33
)

var (
	receiptAtEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(receiptLead + `([^·]*)$`) })
	lineEnd      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\r*\n|\r`) })
	paddedEnd    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\t\p{Zs}]*\n`) })
	clockAtEnd   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` · \d\d:\d\d \S+$`) })
)

// Settled returns the card's text with a closing line, which says what happened, who did it and when.
func (c Card) Settled(what, who string, when time.Time) Text {
	t := c.Status(what)
	who = strings.TrimSpace(who)
	if who != "" {
		room := min(maxNames, maxWordsAndNames-units(t.LastStatus()))
		names := escape(snapshot.Text{Raw: who, Masks: mask.Path(who).Spans}, "")
		t = t.plain(" · ").inert(shorten(names, room), false)
	}
	return t.plain(" · " + Clock(when))
}

// LastStatus returns the line that Status or Settled added to a card.
func (t Text) LastStatus() string {
	_, line := cutStatus(t.text)
	return line
}

// WithReceipt ends a settled card's closing line with the ledger's receipt.
func (t Text) WithReceipt(receipt string) Text {
	return t.plain(receiptLead).inert(shorten(escape(snapshot.Text{Raw: receipt}, ""), maxReceipt), false)
}

// cutStatus takes off the last line of text, if that reads as a status line.
func cutStatus(text string) (card, line string) {
	i := strings.LastIndex(text, statusLead)
	if i < 0 || strings.Contains(text[i+1:], "\n") {
		return text, ""
	}
	return text[:i], text[i+len(statusLead):]
}

// A Reading is one way to take a copied card apart.
type Reading struct {
	Card    string // as it was first sent
	Status  string // the line that it gained, without the receipt
	Receipt string
}

// LooksSettled reports whether the status line ends as a closing line does.
func (r Reading) LooksSettled() bool { return r.Receipt != "" || clockAtEnd().MatchString(r.Status) }

// Readings returns each way to read a copied card. A copy may have gained blanks at
// the ends of its lines, but a request's own lines may end in blanks too.
func Readings(copied string) (all []Reading) {
	text := strings.TrimSpace(lineEnd().ReplaceAllString(bom.Trim(copied), "\n"))
	padding := cmp.Or(paddedEnd().FindString(text), "\n") // the first line is ours, and ends in no blank
	forms := []string{text, strings.ReplaceAll(text, padding, "\n"), paddedEnd().ReplaceAllString(text, "\n")}
	for _, form := range slices.Compact(forms) {
		all = append(all, wholeAndApart(form)...)
	}
	return all
}

// wholeAndApart returns a card as it is, and then apart from its status line.
// Both are needed, because a request's own last line may look like one.
func wholeAndApart(text string) []Reading {
	card, line := cutStatus(text)
	if line == "" {
		return []Reading{{Card: text}}
	}
	apart := Reading{Card: card, Status: line}
	if found := receiptAtEnd().FindStringSubmatch(line); found != nil {
		apart.Status = strings.TrimSuffix(line, found[0])
		apart.Receipt = found[1]
	}
	return []Reading{{Card: text}, apart}
}
