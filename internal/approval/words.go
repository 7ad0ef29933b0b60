package approval

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// interpret reads a typed answer. Only a whole allow word allows, so that no
// sentence can approve by containing one.
func interpret(text string) (meaning verb, reason string) {
	fold := func(s string) string { return norm.NFC.String(cases.Fold().String(s)) }
	text = strings.TrimSpace(text)
	whole := text
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "!") {
		whole = text[:len(text)-1]
	}
	switch fold(strings.Join(strings.Fields(whole), " ")) {
	case "yes", "y", "ok", "allow", "approve", "go ahead", "승인", "허용":
		return allowOnce, ""
	}
	ends := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",.:;!–—", r) }
	first := text[:strings.IndexFunc(text+" ", ends)]
	switch fold(first) {
	case "no", "n", "deny", "reject", "cancel", "stop", "거절", "취소":
		reason = text[len(first):]
		reason = strings.TrimLeftFunc(reason, func(r rune) bool { return ends(r) && !unicode.IsSpace(r) })
		reason = strings.TrimSpace(reason)
		for _, dash := range [...]string{"- ", "– ", "— "} {
			reason = strings.TrimPrefix(reason, dash)
		}
		if strings.TrimFunc(reason, ends) == "" {
			reason = ""
		}
		return deny, reason
	}
	return 0, ""
}
