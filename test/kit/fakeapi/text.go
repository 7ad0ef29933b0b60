package fakeapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxTextBytes = 32768
	maxTextRunes = 4096
	maxEntities  = 100
)

// content is a message's text and formatting as Telegram would store them.
type content struct {
	text      string
	entities  []Entity
	parseMode string
	preview   bool
}

// readContent takes the words for an overlong text, since sends and edits differ in them.
func readContent(f form, tooLong string) (content, *refusal) {
	text, mode := f.Get("text"), f.Get("parse_mode")
	switch {
	case text == "":
		return content{}, badRequest("message text is empty")
	case len(text) > maxTextBytes:
		return content{}, badRequest("text is too long")
	case !slices.Contains([]string{"", "html", "markdown", "markdownv2"}, strings.ToLower(mode)):
		return content{}, badRequest("unsupported parse_mode")
	}
	preview, no := decode[wirePreview](f, "link_preview_options")
	if no != nil {
		return content{}, no
	}
	var entities []Entity
	if mode == "" { // a parse mode overrides explicit entities
		entities, no = decode[[]Entity](f, "entities")
		if no != nil {
			return content{}, no
		}
	}
	units := utf16.Encode([]rune(text))
	for _, e := range entities {
		if no := e.check(units); no != nil {
			return content{}, no
		}
	}
	text, entities = trim(clean(units, entities))
	switch {
	case strings.TrimFunc(text, isBlank) == "":
		return content{}, badRequest("text must be non-empty")
	case utf8.RuneCountInString(text) > maxTextRunes:
		return content{}, badRequest(tooLong)
	}
	entities = entities[:min(len(entities), maxEntities)]
	return content{text: text, entities: entities, parseMode: mode, preview: !preview.Disabled}, nil
}

func (e Entity) check(units []uint16) *refusal {
	switch e.Type {
	case "bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "blockquote",
		"expandable_blockquote", "text_link", "text_mention", "custom_emoji", "date_time",
		"mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number":
	default:
		return badRequest("can't parse MessageEntity: Unsupported type specified")
	}
	splitsPair := func(i int) bool { return i < len(units) && 0xDC00 <= units[i] && units[i] <= 0xDFFF }
	end := e.Offset + e.Length
	switch {
	case e.Offset < 0 || e.Length < 0:
		return badRequest("receive an entity with incorrect offset or length")
	case e.Offset > len(units):
		return badRequest(fmt.Sprintf("entity begins after the end of the text at UTF-16 offset %d", e.Offset))
	case e.Length > len(units)-e.Offset:
		return badRequest(fmt.Sprintf("entity beginning at UTF-16 offset %d ends after the end of the text at UTF-16 offset %d", e.Offset, end))
	case splitsPair(e.Offset):
		return badRequest("entity begins in a middle of a UTF-16 symbol")
	case splitsPair(end):
		return badRequest(fmt.Sprintf("entity beginning at UTF-16 offset %d ends in a middle of a UTF-16 symbol", e.Offset))
	}
	return nil
}

// clean replaces and deletes the characters that Telegram does. Entities move
// with the text that they cover, and come back non-empty and in order.
func clean(units []uint16, entities []Entity) ([]uint16, []Entity) {
	isDirectionMark := func(u uint16) bool { return u == 0x200E || u == 0x200F }
	out := make([]uint16, 0, len(units))
	moved := make([]int, len(units)+1) // from an offset in units to one in out
	for i, u := range units {
		last := len(out) - 1
		switch {
		case u == '\r', 0x2028 <= u && u <= 0x202E, u == 0x030A, u == 0x0333, u == 0x033F: // deleted
		case u < ' ' && u != '\n':
			out = append(out, ' ')
		case isDirectionMark(u) && last >= 0 && isDirectionMark(out[last]):
			out = append(out[:last], 0x200C, u)
		default:
			out = append(out, u)
		}
		moved[i+1] = len(out)
	}
	var kept []Entity
	for _, e := range entities {
		start, end := moved[e.Offset], moved[e.Offset+e.Length]
		if start < end {
			kept = append(kept, Entity{Type: e.Type, Offset: start, Length: end - start})
		}
	}
	slices.SortStableFunc(kept, func(a, b Entity) int { return cmp.Or(a.Offset-b.Offset, b.Length-a.Length) })
	return out, kept
}

// trim drops outer spaces and line feeds, except leading ones inside an entity.
func trim(units []uint16, entities []Entity) (string, []Entity) {
	isSpace := func(i int) bool { return units[i] == ' ' || units[i] == '\n' }
	start, end := 0, len(units)
	for end > 0 && isSpace(end-1) {
		end--
	}
	limit := end
	if len(entities) > 0 {
		limit = min(end, entities[0].Offset)
	}
	for start < limit && isSpace(start) {
		start++
	}
	var kept []Entity
	for _, e := range entities {
		if e.Offset < end {
			kept = append(kept, Entity{Type: e.Type, Offset: e.Offset - start, Length: min(e.Length, end-e.Offset)})
		}
	}
	return string(utf16.Decode(units[start:end])), kept
}

// isBlank reports whether r is too invisible to make a message on its own.
func isBlank(r rune) bool {
	isSpacing := 0x2000 <= r && r <= 0x200F
	isTag := 0xE0000 <= r && r <= 0xE007F
	return isSpacing || isTag || strings.ContainsRune(" \n\u00A0\u1680\u180E\u202F\u205F\u2800\u3000\uFEFF\uFFFC", r)
}
