// Package risk names what deserves a second look in a request. Hints come from
// a closed set, hold no request text, and never decide anything.
package risk

import "math/bits"

// Hints is a set of hints. Lower bits are graver.
type Hints uint16

// The hints, gravest first.
const (
	MaskedCode Hints = 1 << iota
	HiddenCharacters
	RemoteCode
	Privileged
	Destructive
	Publishes
	SandboxEscape
	SensitivePath
	OutsideProject
	DependencyInstall
	Network
	InlineCode
	Unparsed
	MegaChain
)

// MegaChainSegments is the length from which a chain is a MegaChain.
const MegaChainSegments = 5

var labels = [...]string{"masked-code", "hidden-characters", "remote-code", "privileged", "destructive", "publishes", "sandbox-escape",
	"sensitive-path", "outside-project", "dependency-install", "network", "inline-code", "unparsed", "mega-chain"}

// Has reports whether h holds any of other.
func (h Hints) Has(other Hints) bool { return h&other != 0 }

// AtLeast reports whether h holds hint or a graver one.
func (h Hints) AtLeast(hint Hints) bool { return h.Has(hint<<1 - 1) }

// Shown returns the hints that a card names on its Risk line. A MegaChain is shown as a count.
func (h Hints) Shown() Hints { return h &^ MegaChain }

// Labels names the hints, gravest first.
func (h Hints) Labels() []string {
	var names []string
	for i, label := range labels {
		if h.Has(1 << i) {
			names = append(names, label)
		}
	}
	return names
}

// Gravest names the gravest hint, or is empty.
func (h Hints) Gravest() string {
	if h == 0 {
		return ""
	}
	return labels[bits.TrailingZeros16(uint16(h))]
}

func when(condition bool, hint Hints) Hints {
	if condition {
		return hint
	}
	return 0
}
