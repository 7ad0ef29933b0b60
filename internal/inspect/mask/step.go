package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// maxCarried bounds the secrets of what a step runs that are looked for in its text.
const maxCarried = 64

// makeSyntax matches what make takes out of a recipe before a shell sees it: a line's prefixes, with
// the references that may stand for them or for its program.
var makeSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*[@+-]*(?:\$[({]\w+[)}][@+-]*)*`)
})

var makeReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^[@+-]*(?:\$[({]\w+[)}])?| )\$[({]\w+[)}]`) })

// Step masks a script or a recipe as its file has it, given the shell text that it runs.
// The text alone does not tell that $(MYSQL) takes a password, so whatever is hidden
// in what runs is hidden in the text too.
func Step(text, runs string) Masks {
	text = window(text)
	ran := ofShell(runs)
	if strings.HasPrefix(runs, text) {
		spans := secrets.Within(ran.Spans, len(text))
		return Masks{Spans: spans, HidesCode: ran.HidesCode && len(spans) > 0}
	}
	// Both readings have the length of the text, so that every span keeps its place.
	written := ofShell(makeSyntax().ReplaceAllStringFunc(text, func(syntax string) string { return strings.Repeat(" ", len(syntax)) }))
	spans := slices.Concat(written.Spans, ofShell(namedAsPrograms(text)).Spans)
	if len(ran.Spans) > maxCarried {
		return Masks{Spans: []secrets.Span{{End: len(text), Kind: ran.Spans[0].Kind}}, HidesCode: true}
	}
	hidesCode := ran.HidesCode || written.HidesCode && len(ran.Spans) == 0
	for _, s := range ran.Spans {
		secret := runs[s.Start:s.End]
		copies := Occurrences(text, strings.ReplaceAll(secret, "$", "$$"), s.Kind)
		// A short secret may also be spelt by a part of a command.
		hidesCode = hidesCode || len(copies) > countOf(runs, ran.Spans, secret)
		spans = append(spans, copies...)
	}
	masks := Of(text, secrets.Merge(spans))
	masks.HidesCode = len(spans) > 0 && (masks.HidesCode || hidesCode)
	return masks
}

// namedAsPrograms reads a variable such as $(MYSQL) or $(MYSQL_BIN) as the program that it is named for.
func namedAsPrograms(text string) string {
	return makeReference().ReplaceAllStringFunc(text, func(reference string) string {
		for word := range strings.SplitSeq(strings.ToLower(reference[strings.LastIndexAny(reference, "({")+1:len(reference)-1]), "_") {
			if programs.Lookup(word).Has(programs.Client) {
				return strings.Repeat(" ", len(reference)-len(word)) + word
			}
		}
		return reference
	})
}

func ofShell(text string) Masks {
	script, err := shell.Read(text)
	if err != nil {
		return Foreign(text)
	}
	return Command(text, script)
}

// Occurrences finds each copy of a secret in text.
func Occurrences(text, secret string, kind secrets.Kind) (spans []secrets.Span) {
	for start := 0; secret != ""; start += len(secret) {
		at := strings.Index(text[start:], secret)
		if at < 0 {
			break
		}
		start += at
		spans = append(spans, secrets.Span{Start: start, End: start + len(secret), Kind: kind})
	}
	return spans
}

func countOf(text string, spans []secrets.Span, secret string) (count int) {
	for _, s := range spans {
		count += strings.Count(text[s.Start:s.End], secret)
	}
	return count
}
