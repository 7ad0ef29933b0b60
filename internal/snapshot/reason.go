package snapshot

import (
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/secrets"
)

// maxReason is how many bytes of a reason are kept.
const maxReason = 2 << 10

// maskedProse also hides whatever is masked elsewhere on the card, since prose gives no sign of what a word is.
func (s Snapshot) maskedProse(prose string) Text {
	if prose == "" {
		return Text{}
	}
	spans := mask.Data("", prose).Spans
	near := prose[:min(len(prose), 2*maxReason)]
	repeated := map[string]secrets.Kind{}
	for _, text := range s.Texts() {
		for _, m := range text.Masks {
			secret := text.Raw[m.Start:m.End]
			if repeated[secret] == "" {
				repeated[secret] = m.Kind
				spans = append(spans, mask.Occurrences(near, secret, m.Kind)...)
			}
		}
	}
	kept := cut(prose, secrets.Merge(spans), maxReason)
	if len(kept.Raw) < len(prose) {
		kept.Raw += "…"
	}
	return kept
}
