package render

import (
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/snapshot"
)

// statusLead starts the one line that a card gains after it is sent.
const statusLead = "\n» "

const (
	maxStatus = 140
	maxLabel  = 60
)

func prose(text, newline string, limit int) string {
	text = strings.TrimSpace(text[:min(len(text), mask.Window)])
	return shorten(escape(snapshot.Text{Raw: text, Masks: mask.Data("", text).Spans}, newline), limit)
}

// Say makes a message of our own words. Commands in it can be tapped.
func Say(words string) Text { return Text{text: prose(words, "\n", maxBody)} }

// Quote makes a message of our own words, followed by text from outside.
func Quote(words, text string) Text {
	t := Text{text: prose(words, "\n", maxStatus)}
	if quoted := prose(text, "\n", maxBody-maxStatus); quoted != "" {
		t = t.plain("\n").inert(quoted, true)
	}
	return t
}

// Summary names a request in one line of a list.
func Summary(s snapshot.Snapshot, host string) Text {
	const longest = 120
	var parts []string
	for _, e := range mainEntries(s.Target) {
		parts = append(parts, shorten(inOneLine(e), longest))
	}
	line := s.Provider.Title + " · " + site(host, s) + "\n" + shorten(strings.Join(parts, " · "), longest)
	return Text{}.inert(strings.TrimSpace(line), true)
}

// inOneLine writes an entry for a list, where a sign stands for each line break.
func inOneLine(e snapshot.Entry) string {
	const lineBreak = " ↵ "
	value := strings.TrimSuffix(escape(e.Value, lineBreak), lineBreak)
	label := escape(e.Label, lineBreak)
	if label == "" || value == "" {
		return label + value
	}
	return label + ": " + value
}

// Whereabouts names the agent, the place and the session of a request.
func Whereabouts(s snapshot.Snapshot, host, sessionID string) Text {
	return Text{}.inert(s.Provider.Title+" · "+site(host, s)+session(sessionID), true)
}

// Line returns an item of a list with one more line.
func (t Text) Line(words string) Text {
	return Text{}.inert(t.text+"\n"+prose(words, "", maxStatus), true)
}

// mainEntries returns the first few entries of a target, and the command if one ends it.
func mainEntries(target []snapshot.Entry) []snapshot.Entry {
	const most = 3
	if len(target) <= most {
		return target
	}
	last := target[len(target)-1]
	if last.Block && last.Label.Raw == "" {
		return append(slices.Clip(target[:most-1]), last)
	}
	return target[:most]
}

// MaxListed is the most items that List shows.
const MaxListed = 30

// List numbers as many summaries as fit, and says how many did not.
func List(title string, items []Text) (list Text, shown int) {
	return Text{text: prose(title, "", maxStatus)}.numbered(items)
}

// ThenList returns t with a List below it, if there is room for its title.
func (t Text) ThenList(title string, items []Text) Text {
	if units(t.text) > maxBody-2*maxStatus {
		return t
	}
	list, _ := t.Then(title).numbered(items)
	return list
}

func (t Text) numbered(items []Text) (list Text, shown int) {
	list = t
	for _, item := range items[:min(len(items), MaxListed)] {
		longer := list.plain("\n\n").inert(fmt.Sprintf("%d. %s", shown+1, item.text), true)
		if units(longer.text) > maxBody {
			break
		}
		list = longer
		shown++
	}
	if shown < len(items) {
		list = list.plain(fmt.Sprintf("\n\n…and %d more.", len(items)-shown))
	}
	return list, shown
}

// Label makes a button label of our own words, followed by an option's, if any.
func Label(words string, option snapshot.Text) Text {
	label := strings.TrimSpace(escape(snapshot.Text{Raw: words}, "") + escape(option, ""))
	return Text{text: shorten(label, maxLabel)}
}

// FitsLabel reports whether Label would keep words whole.
func FitsLabel(words string) bool { return Label(words, snapshot.Text{}).text == words }

// Status returns the card's text with a line that says how it stands.
func (c Card) Status(words string) Text {
	return c.Text.plain(statusLead + prose(words, " ", maxStatus))
}
