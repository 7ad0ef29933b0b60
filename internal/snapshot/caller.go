package snapshot

import (
	"strings"

	"approvalbot/internal/inspect/mask"
)

// Caller adds what exec says of its own run: the user behind sudo, the reason and the variables.
func (b *Builder) Caller() {
	caller := b.place.Context.Caller
	if caller.SudoUser != "" {
		b.add("Through sudo by", caller.SudoUser, false, mask.Path)
	}
	b.purpose = strings.TrimSpace(caller.Reason)
	for _, v := range caller.Variables {
		switch {
		case !v.Set:
			b.add("Not set", "$"+v.Name, false, mask.Path)
		case v.Value == "":
			b.add("Set but empty", "$"+v.Name, false, mask.Path)
		default:
			b.add("$"+v.Name, v.Value, true, func(value string) mask.Masks { return mask.Data(v.Name, value) })
		}
	}
}
