package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// A phrase is a pattern whose first matched group is a credential. It is tried
// only on text that holds its keyword.
type phrase struct {
	keyword string
	kind    Kind
	pattern func() *regexp.Regexp
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const sqlString = `\\?(?:'((?:[^'\n\\]|''|\\[^'\n])+)|"([^"\n\\]+))`

var phraseList = []phrase{
	{"identified", Password, lazy(`(?i)identified\s+(?:with\s+\w+\s+)?(?:by|as)\s+(?:password\s+)?(?:` + sqlString + `|([\w#!@%+-]+))`)},
	{"password", Password, lazy(`(?i)\bpassword(?:\s+for\s+\S+\s*=\s*|\s+|\s*\(\s*)[NE]?` + sqlString + `\\?['"]`)},
	{"machine ", Password, lazy(`\blogin\s+\S+\s+password\s+([^\s;&|<>'"\\]+)`)},
	{"</", Secret, lazy(`(?i)<\w*(?:password|passphrase|secret|token|apikey)>([^<\n]+)</`)},
	{"bearer ", Token, lazy(`(?i)\bbearer +([\w.~+/-]*\d[\w.~+/-]{6,}=*|[\w.~+/-]{20,}=*)`)},
	{"value", Secret, lazy(`(?i)\b(?:name|key)"?\s*[:=]\s*"?\w*(?:password|secret|token|api_?key)"?[\s,]+"?value"?\s*[:=]\s*["']?([^\s"',}]+)`)},
	{"code=", Token, lazy(`[?&]code=([\w.%/+=-]{20,})`)},
	{"@tcp(", Password, lazy(`\w:([^\s:@]+)@tcp\(`)},
}

func phrases(spans []Span, text string) []Span {
	lower := lowerASCII(text)
	for _, p := range phraseList {
		if !strings.Contains(lower, p.keyword) {
			continue
		}
		for _, m := range p.pattern().FindAllStringSubmatchIndex(text, -1) {
			for g := 2; g < len(m); g += 2 {
				if m[g] >= 0 && !isReference(text[m[g]:m[g+1]]) {
					spans = append(spans, Span{m[g], m[g+1], p.kind})
				}
			}
		}
	}
	if strings.Contains(text, "kind: Secret") {
		spans = secretManifest(spans, text)
	}
	return spans
}

var (
	manifestData  = lazy(`(?m)^ ?(?:data|stringData):[ \t\r]*\n((?:[ \t]+.*\n?)+)`)
	manifestEntry = lazy(`(?m)^[ \t]+[\w.-]+:[ \t]+["']?([^\s"'|>][^\r\n"']*)`)
)

// secretManifest finds every value of a Kubernetes Secret, whatever its name.
func secretManifest(spans []Span, text string) []Span {
	for _, block := range manifestData().FindAllStringSubmatchIndex(text, -1) {
		for _, m := range manifestEntry().FindAllStringSubmatchIndex(text[block[2]:block[3]], -1) {
			if start, end := block[2]+m[2], block[2]+m[3]; !isReference(text[start:end]) {
				spans = append(spans, Span{start, end, Secret})
			}
		}
	}
	return spans
}
