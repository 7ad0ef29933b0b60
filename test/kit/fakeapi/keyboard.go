package fakeapi

import (
	"encoding/json"
	"slices"
	"unicode/utf8"
)

const (
	maxRowButtons = 12
	maxButtons    = 300
	maxDataBytes  = 64
	maxCopyRunes  = 256
)

type markup struct {
	inline   wireKeyboard
	forReply bool // a forced reply or a reply keyboard, which rules out edits
}

// readMarkup refuses bad buttons but, like Telegram, silently drops surplus
// and unlabelled ones.
func readMarkup(f form) (markup, *refusal) {
	given, no := decode[struct {
		Inline     json.RawMessage `json:"inline_keyboard"`
		Keyboard   json.RawMessage `json:"keyboard"`
		ForceReply bool            `json:"force_reply"`
		Remove     bool            `json:"remove_keyboard"`
	}](f, "reply_markup")
	if no != nil {
		return markup{}, no
	}
	if given.Inline == nil {
		return markup{forReply: given.ForceReply || given.Remove || given.Keyboard != nil}, nil
	}
	var rows [][]wireButton
	if json.Unmarshal(given.Inline, &rows) != nil || rows == nil {
		return markup{}, badRequest(`field "inline_keyboard" must be of type Array`)
	}
	var m markup
	total := 0
	for _, row := range rows {
		var kept []wireButton
		for _, b := range row {
			if b.Text == "" || len(kept) == maxRowButtons || total == maxButtons {
				continue
			}
			if no := b.check(); no != nil {
				return markup{}, no
			}
			kept = append(kept, b)
			total++
		}
		if kept != nil {
			m.inline.Rows = append(m.inline.Rows, kept)
		}
	}
	return m, nil
}

func (b wireButton) check() *refusal {
	switch {
	case b.Data == "" && b.URL == "" && b.Copy.Text == "":
		return badRequest("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
	case len(b.Data) > maxDataBytes:
		return badRequest("BUTTON_DATA_INVALID")
	case utf8.RuneCountInString(b.Copy.Text) > maxCopyRunes:
		return badRequest("BUTTON_COPY_TEXT_INVALID")
	case !slices.Contains([]string{"", "success", "danger", "primary"}, b.Style):
		return badRequest("can't parse inline keyboard button: invalid button style specified")
	}
	return nil
}

func (k wireKeyboard) buttons() []Button {
	var all []Button
	for _, row := range k.Rows {
		for _, b := range row {
			all = append(all, Button{Label: b.Text, Data: b.Data, Style: b.Style})
		}
	}
	return all
}
