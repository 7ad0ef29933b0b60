package glyph_test

import (
	"slices"
	"testing"

	"approvalbot/internal/inspect/glyph"
)

func TestHidden(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []int // offsets
	}{
		{"layout", "a b\tc\n", nil},
		{"controls", "a\r\x1b\x7f", []int{1, 2, 3}},
		{"other scripts", "привет 你好 é", nil},
		{"zero-width space", "a\u200bb", []int{1}},
		{"no-break space", "a\u00a0b", []int{1}},
		{"direction override", "\u202eabc", []int{0}},
		{"blank Braille", "\u2800", []int{0}},
		{"Greek question mark", "a\u037e", []int{1}},
		{"accent on a letter", "e\u0301", nil},
		{"accent on a quote", "'\u0301", []int{1}},
		{"mark that Telegram deletes", "a\u030a", []int{1}},
		{"fifth mark of a pile", "a\u0301\u0301\u0301\u0301\u0301", []int{9}},
		{"joined emoji", "👩\u200d💻", nil},
		{"joined letters", "a\u200db", []int{1}},
		{"joiner at the end", "👩\u200d", []int{4}},
		{"styled emoji", "❤\ufe0f ©\ufe0f", nil},
		{"second style", "❤\ufe0f\ufe0f", []int{6}},
		{"styled letter", "a\ufe0f", []int{1}},
		{"keycap", "1\ufe0f\u20e3", nil},
	} {
		var got []int
		for offset := range glyph.Hidden(c.text) {
			got = append(got, offset)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
		if got, want := glyph.AnyHidden(c.text), c.want != nil; got != want {
			t.Errorf("%s: AnyHidden: got %v, want %v", c.name, got, want)
		}
	}
}

func TestRightToLeft(t *testing.T) {
	for text, want := range map[string]bool{"ls": false, "привет": false, "rm שלום": true, "rm سلام": true} {
		if got := glyph.RightToLeft(text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
