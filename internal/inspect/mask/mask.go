// Package mask decides which credentials to hide. A mask covers literal data
// only. Where hiding a credential could also hide what runs or where it goes,
// the credential is still hidden and the result says so, so that nobody is
// asked to approve it.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// Window is how much of a text is searched. Callers show far less than this.
const Window = shell.MaxParsed

// Masks are the parts of one text to hide, in order and without overlap.
type Masks struct {
	Spans     []secrets.Span
	HidesCode bool // hidden text could run, or choose a file or a host
}

func window(text string) string { return text[:min(len(text), Window)] }

// Path masks recognised tokens, and no more.
func Path(text string) Masks { return Masks{Spans: secrets.Merge(secrets.Tokens(window(text)))} }

// Data masks text that is not shell, given the name it goes by, if any.
func Data(name, text string) Masks {
	text = window(text)
	spans := secrets.Find(text)
	if span, ok := secrets.Named(name, text); ok {
		spans = secrets.Merge(append(spans, span))
	}
	return Of(text, spans)
}

// Of hides spans that were found in data.
func Of(text string, spans []secrets.Span) Masks {
	m := Masks{Spans: spans}
	for _, s := range spans {
		m.HidesCode = m.HidesCode || suspect(text, s)
	}
	return m
}

// Foreign masks code in a language that is not parsed here.
func Foreign(text string) Masks {
	m := Data("", text)
	mayBeRun := len(m.Spans) > 0 && shell.Spawns(text)
	m.HidesCode = m.HidesCode || mayBeRun || coversSyntax(text, m.Spans)
	return m
}

// coversSyntax reports whether a mask in code that is not parsed may be more than the inside of one string.
func coversSyntax(code string, spans []secrets.Span) bool {
	return slices.ContainsFunc(spans, func(s secrets.Span) bool {
		return strings.ContainsAny(code[s.Start:s.End], "(){};`'\" \t") || strings.HasPrefix(code[s.End:], "(")
	})
}

func suspect(text string, s secrets.Span) bool {
	return inHost(text, s) || s.Kind != secrets.PrivateKey && readsLikeCode(text[s.Start:s.End])
}

// commandLike matches a word with an option or a path, a call, and git's shell alias.
var commandLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\w +(?:--?[a-zA-Z]|[.~]*/\w)|[a-z_]{3}\(.*\)|^![a-z]+(?: |$)`)
})

var endsInCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[;&|>](?:[a-z]{2,}|[.~]*/[\w./-]+)$`) })

// readsLikeCode is true of text that would do something if any shell got hold
// of it. A real password rarely qualifies, and then only costs its card the Allow button.
func readsLikeCode(hidden string) bool {
	substitutes := strings.Contains(hidden, "$(") || strings.Count(hidden, "`") > 1
	if substitutes || commandLike().MatchString(hidden) || risk.Acts(hidden) {
		return true
	}
	return strings.ContainsAny(hidden, ";&|<>") && (strings.ContainsAny(hidden, " \t\n") || endsInCommand().MatchString(hidden))
}

// inHost reports whether a span lies in the host name of a URL.
func inHost(text string, s secrets.Span) bool {
	const longestHost = 512
	head := text[max(0, s.Start-longestHost):s.Start]
	tail := text[s.End:min(len(text), s.End+longestHost)]
	stop := strings.LastIndexAny(head, "/?#; \n\"'")
	if !strings.HasSuffix(head[:stop+1], "://") {
		return false
	}
	next := strings.IndexAny(tail, "@/?# \n\"'")
	return next < 0 || tail[next] != '@'
}
