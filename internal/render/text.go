// Package render is the only maker of the text that the Telegram sender
// accepts. Every Text has its credentials masked and its hidden characters
// marked, fits one message, and survives Telegram's clean-up unchanged.
package render

import (
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	// maxMessage is Telegram's limit, counted in UTF-16 units to be safe.
	maxMessage = 4096
	// maxBody leaves room for the status line that a card gains.
	maxBody = maxMessage - 256
)

// A Text is a message, a button label or a callback answer. The zero Text is
// empty, which Telegram refuses.
type Text struct {
	text     string
	entities []Entity
}

// An Entity marks text in which Telegram detects no links or commands.
type Entity struct {
	Block          bool // "pre" if set, else "code"
	Offset, Length int  // in UTF-16 units
}

func (t Text) String() string { return t.text }

// Entities returns the entities to send with t.
func (t Text) Entities() []Entity { return slices.Clone(t.entities) }

func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func (t Text) plain(s string) Text { return Text{text: t.text + s, entities: t.entities} }

// inert appends text in which Telegram detects no links or commands.
func (t Text) inert(s string, block bool) Text {
	if s == "" {
		return t
	}
	entity := Entity{Block: block, Offset: units(t.text), Length: units(s)}
	return Text{text: t.text + s, entities: append(slices.Clip(t.entities), entity)}
}

// boxes returns a text with a block for each part that is not empty.
func boxes(first string, rest ...string) Text {
	t := Text{}.inert(first, true)
	for _, part := range rest {
		if part != "" {
			t = t.plain("\n\n").inert(part, true)
		}
	}
	return t
}

// split returns the longest head of escaped text within limit units, and the
// rest. It cuts between characters, and never inside a mark.
func split(escaped string, limit int) (head, rest string) {
	for i, r := range escaped {
		limit -= utf16.RuneLen(r)
		if limit < 0 {
			end := outsideMark(escaped, i)
			return escaped[:end], escaped[end:]
		}
	}
	return escaped, ""
}

// outsideMark moves an offset that is inside a mark or a <U+…> back to where that starts.
func outsideMark(escaped string, at int) int {
	const longestMark = 64
	from := max(0, at-longestMark)
	near := escaped[from:at]
	open := strings.LastIndex(near, openMark)
	if open >= 0 && !strings.Contains(near[open:], closeMark) {
		return from + open
	}
	open = strings.LastIndexByte(near, '<')
	isCodePoint := open >= 0 && strings.HasPrefix(escaped[from+open:], "<U+")
	if isCodePoint && !strings.Contains(near[open:], ">") {
		return from + open
	}
	return at
}

// shorten cuts escaped text to limit units, with an ellipsis.
func shorten(escaped string, limit int) string {
	if head, rest := split(escaped, limit-1); rest != "" {
		return head + "…"
	}
	return escaped
}

// endVisibly protects trailing blanks and line breaks, which Telegram trims.
func endVisibly(escaped string) string {
	if strings.HasSuffix(escaped, " ") || strings.HasSuffix(escaped, "\n") {
		return escaped + mark("end")
	}
	return escaped
}
