package snapshot

import (
	"strings"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/secrets"
)

// maxReason is how many bytes of a reason are kept.
const maxReason = 2 << 10

// maskedProse also hides whatever is masked elsewhere on the card, since prose gives no sign of what a word is.
func (b *builder) maskedProse(prose string) Text {
	if prose == "" {
		return Text{}
	}
	spans := mask.Data("", prose).Spans
	near := prose[:min(len(prose), 2*maxReason)]
	repeated := map[string]secrets.Kind{}
	for _, text := range b.s.Texts() {
		for _, m := range text.Masks {
			secret := text.Raw[m.Start:m.End]
			if secret != "" && repeated[secret] == "" {
				repeated[secret] = m.Kind
				spans = append(spans, occurrences(near, secret, m.Kind)...)
			}
		}
	}
	var scratch builder
	kept := scratch.bound(prose, mask.Masks{Spans: secrets.Merge(spans)}, maxReason)
	if len(kept.Raw) < len(prose) {
		kept.Raw += "…"
	}
	return kept
}

func occurrences(text, secret string, kind secrets.Kind) (spans []secrets.Span) {
	at := 0
	for {
		i := strings.Index(text[at:], secret)
		if i < 0 {
			return spans
		}
		at += i + len(secret)
		spans = append(spans, secrets.Span{Start: at - len(secret), End: at, Kind: kind})
	}
}
