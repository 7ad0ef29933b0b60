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

// readsAsDeny is true of text that starts with a deny word. The rest is the reason.
func readsAsDeny(text string) (reason string, denies bool) {
	end := strings.IndexFunc(text+" ", endsWord)
	if !slices.Contains(denyWords, fold(text[:end])) {
		return "", false
	}
	reason = strings.TrimLeftFunc(text[end:], isPunctuation)
	reason = strings.TrimSpace(reason)
	for _, dash := range []string{"- ", "– ", "— "} {
		reason = strings.TrimPrefix(reason, dash)
	}
	if strings.TrimFunc(reason, endsWord) == "" {
		return "", true
	}
	return reason, true
}
