package shell

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxFrames is far more stack than MaxDepth levels of any construct need.
const maxFrames = 4000

var errTooLong = errors.New("too long to parse")

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

// parse returns the tree of text, and the string that its offsets refer to.
func parse(text string) (*syntax.File, string, error) {
	text = neutral(text)
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(&guard{Reader: *strings.NewReader(text)}, "")
	return file, text, err
}

// neutral replaces the bytes that the parser skips or rejects while bash keeps
// them in a word. A backslash before CR LF, for one, joins no lines in bash.
func neutral(text string) string {
	var changed []byte
	for i := range len(text) {
		if c := text[i]; c == '\r' || c == 0 || c == Hole {
			if changed == nil {
				changed = []byte(text)
			}
			changed[i] = 1
		}
	}
	if changed == nil {
		return text
	}
	return string(changed)
}

// A guard stops the parser, which recurses without limit, from the one place
// where it calls back: its reads, a kilobyte apart.
type guard struct{ strings.Reader }

func (g *guard) Read(p []byte) (int, error) {
	if read := int(g.Size()) - g.Len(); read > 0 && g.Len() > 0 {
		var frame [1]uintptr
		if runtime.Callers(maxFrames, frame[:]) > 0 {
			return 0, ErrTooDeep
		}
		if read >= MaxParsed {
			return 0, errTooLong
		}
	}
	return g.Reader.Read(p)
}
