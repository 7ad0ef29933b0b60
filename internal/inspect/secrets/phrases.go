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
	pattern *lazyPattern
}

// A lazyPattern is plain data until its first use, so it costs nothing at start-up.
type lazyPattern struct {
	source string
	once   sync.Once
	regexp *regexp.Regexp
}

func (p *lazyPattern) compiled() *regexp.Regexp {
	p.once.Do(func() { p.regexp = regexp.MustCompile(p.source) })
	return p.regexp
}

const sqlString = `\\?(?:'((?:[^'\n\\]|''|\\[^'\n])+)|"([^"\n\\]+))`

var pgpass = &lazyPattern{source: `(?m)^[+ ]?[\w.*-]+:(?:\d+|\*):[\w*-]+:[\w*.@-]+:([^\s:]+)$`}

var phraseList = []phrase{
	{ // CREATE USER a IDENTIFIED BY '…'
		keyword: "identified",
		kind:    Password,
		pattern: &lazyPattern{source: `(?i)identified\s+(?:with\s+\w+\s+)?(?:by|as)\s+(?:password\s+)?(?:` + sqlString + `|([\w#!@%+-]+))`},
	},
	{ // ALTER USER a PASSWORD '…'
		keyword: "password",
		kind:    Password,
		pattern: &lazyPattern{source: `(?i)\bpassword(?:\s+for\s+\S+\s*=\s*|\s+|\s*\(\s*)[NE]?` + sqlString + `\\?['"]`},
	},
	{ // a line of .netrc
		keyword: "machine ",
		kind:    Password,
		pattern: &lazyPattern{source: `\blogin\s+\S+\s+password\s+([^\s;&|<>'"\\]+)`},
	},
	{ // <password>…</password>
		keyword: "</",
		kind:    Secret,
		pattern: &lazyPattern{source: `(?i)<\w*(?:password|passphrase|secret|token|apikey)>([^<\n]+)</`},
	},
	{ // Bearer …
		keyword: "bearer ",
		kind:    Token,
		pattern: &lazyPattern{source: `(?i)\bbearer +([\w.~+/-]*\d[\w.~+/-]{6,}=*|[\w.~+/-]{20,}=*)`},
	},
	{ // name: DB_PASSWORD, value: …
		keyword: "value",
		kind:    Secret,
		pattern: &lazyPattern{source: `(?i)(?:name|key)[\\"']*\s*[:=][\s\\"']*[\w.-]*(?:pass(?:word)?|secret|token|(?:api|access|secret)_?key)[\s,\\"']+\w*value[\\"']*\s*[:=]\s*(?:\\?"([^"\\\n]+)|'([^'\n]+)|([^\s"',}]+))`},
	},
	{ // auth=("user", "…")
		keyword: "(",
		kind:    Password,
		pattern: &lazyPattern{source: `(?i)(?:auth|login|credentials?)\s*=?\s*\(\s*["'][^"'\n]*["']\s*,\s*["']([^"'\n]+)["']`},
	},
	{ // the last part of a webhook's URL
		keyword: "hook",
		kind:    Token,
		pattern: &lazyPattern{source: `://[\w./-]*hook[\w./@-]*/([\w-]*(?:[a-z][A-Z]|[a-z]\d[a-z])[\w-]{20,})`},
	},
	{ // token=… inside an encoded URL
		keyword: "%3d",
		kind:    Token,
		pattern: &lazyPattern{source: `(?i)(?:token|password|secret|api_?key)%3D([\w.~-]{8,})`},
	},
	{ // user:…@host:port
		keyword: "@",
		kind:    Password,
		pattern: &lazyPattern{source: `(?:^|[\s=])[\w.-]+:([^\s:@/]+)@[\w.-]+:\d+\b`},
	},
	{ // a Dockerfile's echo user:… | chpasswd
		keyword: "chpasswd",
		kind:    Password,
		pattern: &lazyPattern{source: `\becho +["']?[\w.-]+:([^\s"'|;&$]+)["']? *\| *(?:sudo +)?chpasswd`},
	},
	{ // PowerShell
		keyword: "securestring",
		kind:    Password,
		pattern: &lazyPattern{source: `(?i)ConvertTo-SecureString\s+(?:-String\s+)?["']([^"'\n]+)`},
	},
	{ // the URL of a hosted Ethereum node
		keyword: "/v",
		kind:    Key,
		pattern: &lazyPattern{source: `(?:infura\.io/v3|alchemy\.com/v2)/([\w-]{20,})`},
	},
	{ // a line of .pgpass
		keyword: ":5432:",
		kind:    Password,
		pattern: pgpass,
	},
	{ // a line of .pgpass for any port
		keyword: ":*:",
		kind:    Password,
		pattern: pgpass,
	},
	{ // an OAuth code in a URL
		keyword: "code=",
		kind:    Token,
		pattern: &lazyPattern{source: `[?&]code=([\w.%/+=-]{20,})`},
	},
	{ // a MySQL address in Go
		keyword: "@tcp(",
		kind:    Password,
		pattern: &lazyPattern{source: `\w:([^\s:@]+)@tcp\(`},
	},
}

func phrases(spans []Span, text string) []Span {
	lower := lowerASCII(text)
	for _, p := range phraseList {
		if !strings.Contains(lower, p.keyword) {
			continue
		}
		for _, m := range p.pattern.compiled().FindAllStringSubmatchIndex(text, -1) {
			for g := 2; g < len(m); g += 2 {
				if m[g] >= 0 && !isReference(text[m[g]:m[g+1]]) {
					spans = append(spans, Span{Start: m[g], End: m[g+1], Kind: p.kind})
				}
			}
		}
	}
	if strings.Contains(text, "kind: Secret") {
		spans = entries(spans, text, yamlData.compiled(), yamlEntry.compiled())
	}
	if strings.Contains(text, `"stringData"`) {
		spans = entries(spans, text, jsonData.compiled(), jsonEntry.compiled())
	}
	return spans
}

var (
	yamlData  = &lazyPattern{source: `(?m)^ ?(?:data|stringData):[ \t\r]*\n((?:[ \t]+.*\n?)+)`}
	jsonData  = &lazyPattern{source: `"stringData"\s*:\s*\{([^{}]*)`}
	jsonEntry = &lazyPattern{source: `:\s*"((?:[^"\\\n]|\\.)+)"`}
	yamlEntry = &lazyPattern{source: `(?m)^[ \t]+[\w.-]+:[ \t]+["']?([^\s"'|>][^\r\n"']*)`}
)

// entries finds every value of a Kubernetes Secret, whatever its name.
func entries(spans []Span, text string, data, entry *regexp.Regexp) []Span {
	for _, block := range data.FindAllStringSubmatchIndex(text, -1) {
		for _, m := range entry.FindAllStringSubmatchIndex(text[block[2]:block[3]], -1) {
			start, end := block[2]+m[2], block[2]+m[3]
			if !isReference(text[start:end]) {
				spans = append(spans, Span{Start: start, End: end, Kind: Secret})
			}
		}
	}
	return spans
}
