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

var pgpass = lazy(`(?m)^[+ ]?[\w.*-]+:(?:\d+|\*):[\w*-]+:[\w*.@-]+:([^\s:]+)$`)

var phraseList = []phrase{
	{"identified", Password, lazy(`(?i)identified\s+(?:with\s+\w+\s+)?(?:by|as)\s+(?:password\s+)?(?:` + sqlString + `|([\w#!@%+-]+))`)},
	{"password", Password, lazy(`(?i)\bpassword(?:\s+for\s+\S+\s*=\s*|\s+|\s*\(\s*)[NE]?` + sqlString + `\\?['"]`)},
	{"machine ", Password, lazy(`\blogin\s+\S+\s+password\s+([^\s;&|<>'"\\]+)`)},
	{"</", Secret, lazy(`(?i)<\w*(?:password|passphrase|secret|token|apikey)>([^<\n]+)</`)},
	{"bearer ", Token, lazy(`(?i)\bbearer +([\w.~+/-]*\d[\w.~+/-]{6,}=*|[\w.~+/-]{20,}=*)`)},
	{"value", Secret, lazy(`(?i)(?:name|key)[\\"']*\s*[:=][\s\\"']*[\w.-]*(?:pass(?:word)?|secret|token|(?:api|access|secret)_?key)[\s,\\"']+\w*value[\\"']*\s*[:=]\s*(?:\\?"([^"\\\n]+)|'([^'\n]+)|([^\s"',}]+))`)},
	{"(", Password, lazy(`(?i)(?:auth|login|credentials?)\s*=?\s*\(\s*["'][^"'\n]*["']\s*,\s*["']([^"'\n]+)["']`)},
	{"hook", Token, lazy(`://[\w./-]*hook[\w./@-]*/([\w-]*(?:[a-z][A-Z]|[a-z]\d[a-z])[\w-]{20,})`)},
	{"%3d", Token, lazy(`(?i)(?:token|password|secret|api_?key)%3D([\w.~-]{8,})`)},
	{"@", Password, lazy(`(?:^|[\s=])[\w.-]+:([^\s:@/]+)@[\w.-]+:\d+\b`)},
	{"securestring", Password, lazy(`(?i)ConvertTo-SecureString\s+(?:-String\s+)?["']([^"'\n]+)`)},
	{"/v", Key, lazy(`(?:infura\.io/v3|alchemy\.com/v2)/([\w-]{20,})`)},
	{":5432:", Password, pgpass},
	{":*:", Password, pgpass},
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
		spans = entries(spans, text, yamlData(), yamlEntry())
	}
	if strings.Contains(text, `"stringData"`) {
		spans = entries(spans, text, jsonData(), jsonEntry())
	}
	return spans
}

var (
	yamlData  = lazy(`(?m)^ ?(?:data|stringData):[ \t\r]*\n((?:[ \t]+.*\n?)+)`)
	jsonData  = lazy(`"stringData"\s*:\s*\{([^{}]*)`)
	jsonEntry = lazy(`:\s*"((?:[^"\\\n]|\\.)+)"`)
	yamlEntry = lazy(`(?m)^[ \t]+[\w.-]+:[ \t]+["']?([^\s"'|>][^\r\n"']*)`)
)

// entries finds every value of a Kubernetes Secret, whatever its name.
func entries(spans []Span, text string, data, entry *regexp.Regexp) []Span {
	for _, block := range data.FindAllStringSubmatchIndex(text, -1) {
		for _, m := range entry.FindAllStringSubmatchIndex(text[block[2]:block[3]], -1) {
			if start, end := block[2]+m[2], block[2]+m[3]; !isReference(text[start:end]) {
				spans = append(spans, Span{start, end, Secret})
			}
		}
	}
	return spans
}
