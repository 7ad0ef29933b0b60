package secrets

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// vendorRules is a copy of gitleaks' default rules, which a test holds to the
// version in go.mod. Their own package would slow the start of every hook.
//
//go:embed gitleaks/gitleaks.toml
var vendorRules string

// How far from one of its keywords a rule looks.
const before, after = 96, 320

// replacedRules can span live shell, so rules of our own stand in for them.
var replacedRules = []string{"generic-api-key", "curl-auth-header", "curl-auth-user", "private-key", "jwt"}

type rule struct {
	kind    Kind
	group   int
	entropy float64
	pattern *lazyPattern
}

type keyword struct {
	text string
	rule *rule
}

// keywords indexes gitleaks' vendor rules by the first two bytes of their
// keywords. A rule is compiled when one of its keywords is first seen.
var keywords = sync.OnceValue(func() map[string][]keyword {
	var file struct {
		Rules []struct {
			ID, Regex, Path string
			Keywords        []string
			SecretGroup     int
			Entropy         float64
		}
	}
	if err := toml.Unmarshal([]byte(vendorRules), &file); err != nil {
		panic("gitleaks' built-in rules do not parse: " + err.Error())
	}
	index := map[string][]keyword{}
	for _, r := range file.Rules {
		if slices.Contains(replacedRules, r.ID) || r.Path != "" || r.Regex == "" {
			continue
		}
		name, _, _ := strings.Cut(r.ID, "-")
		vendorRule := &rule{
			kind:    Kind(name + " token"),
			group:   r.SecretGroup,
			entropy: r.Entropy,
			pattern: &lazyPattern{source: r.Regex},
		}
		for _, word := range r.Keywords {
			word = strings.ToLower(word)
			index[word[:2]] = append(index[word[:2]], keyword{text: word, rule: vendorRule})
		}
	}
	return index
})

func gitleaks(text string) []Span {
	index := keywords()
	lower := lowerASCII(text)
	var spans []Span
	searched := map[*rule]int{} // how far each rule has looked
	for i := 0; i+2 <= len(lower); i++ {
		for _, k := range index[lower[i:i+2]] {
			if !strings.HasPrefix(lower[i:], k.text) || i < searched[k.rule] {
				continue
			}
			end := skip(text, min(len(text), i+2*after), alnumOr("_-./+="))
			searched[k.rule] = max(end-after, i+1)
			if end == len(text) {
				searched[k.rule] = end
			}
			spans = k.rule.find(spans, text[:end], max(0, i-before))
		}
	}
	return spans
}

func (r *rule) find(spans []Span, text string, from int) []Span {
	for _, m := range r.pattern.compiled().FindAllStringSubmatchIndex(text[from:], -1) {
		start, end := from+m[0], from+m[1]
		g := 2 * max(r.group, 1) // where m holds the group of the secret
		if g < len(m) && m[g+1]-m[g] >= 8 {
			start, end = from+m[g], from+m[g+1]
		}
		secret := text[start:end]
		bareHash := start == from+m[0] && strings.Trim(secret, "0123456789abcdefABCDEF") == ""
		if bareHash || entropy(secret) < r.entropy {
			continue
		}
		if _, rest, ok := strings.Cut(secret, ".com/"); ok { // a webhook: its host stays
			start = end - len(rest)
		}
		for start < end { // whatever a rule matched, only token characters are reported
			stop := skip(text[:end], start, alnumOr("_-./+=:~%"))
			if stop > start {
				spans = append(spans, Span{Start: start, End: stop, Kind: r.kind})
			}
			start = stop + 1
		}
	}
	return spans
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
