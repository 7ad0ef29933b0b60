package ask

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var (
	allowWords = []string{"yes", "y", "ok", "allow", "approve", "go ahead", "승인", "허용"}
	denyWords  = []string{"no", "n", "deny", "reject", "cancel", "stop", "거절", "취소"}
)

func fold(text string) string { return norm.NFC.String(cases.Fold().String(text)) }

func isPunctuation(r rune) bool { return strings.ContainsRune(",.:;!–—", r) }

func endsWord(r rune) bool { return unicode.IsSpace(r) || isPunctuation(r) }

// readsAsAllow is true only of a whole allow word, so that no sentence can approve by containing one.
func readsAsAllow(text string) bool {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "!") {
		text = text[:len(text)-1]
	}
	return slices.Contains(allowWords, fold(strings.Join(strings.Fields(text), " ")))
}

func firstWord(text string) string { return fold(text[:strings.IndexFunc(text+" ", endsWord)]) }

// readsAsDeny is true of text that starts with a deny word. If it says more than that word, all of it is the reason.
func readsAsDeny(text string) (reason string, denies bool) {
	if !slices.Contains(denyWords, firstWord(text)) {
		return "", false
	}
	if len(strings.FieldsFunc(text, endsWord)) == 1 {
		return "", true
	}
	return text, true
}
