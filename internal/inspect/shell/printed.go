package shell

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// maxShebang is as much of a #! line as Linux reads.
const maxShebang = 256

// A spool holds the literal text that is put into a pipe or a file, in case it is run later.
// A nil spool keeps nothing.
type spool struct{ pieces []printout }

// A printout is a call of echo or printf, or else a here-document.
type printout struct {
	command  *Command
	document Text
}

func (s *spool) add(pieces ...printout) {
	if s != nil {
		s.pieces = append(s.pieces, pieces...)
	}
}

// take empties s, so that no text is read as code twice.
func (s *spool) take() []printout {
	if s == nil {
		return nil
	}
	pieces := s.pieces
	s.pieces = nil
	return pieces
}

// pour moves what s holds to the end of other.
func (s *spool) pour(other *spool) {
	pieces := s.take()
	if other != nil && other.pieces == nil {
		other.pieces = pieces // without a copy, so that a long pipe stays linear
		return
	}
	other.add(pieces...)
}

// mayBeShellScript is false of a file that holds no text, or whose #! line names no shell.
func (s *spool) mayBeShellScript() bool {
	if s == nil || len(s.pieces) == 0 {
		return false
	}
	first := s.pieces[0].document.S
	if c := s.pieces[0].command; c != nil {
		first = c.Args[len(c.Args)-1].S
	}
	line, _, _ := strings.Cut(first[:min(len(first), maxShebang)], "\n")
	line, _, _ = strings.Cut(line, `\n`)
	return !strings.HasPrefix(line, "#!") || slices.ContainsFunc(strings.Fields(line), programs.IsShell)
}

// spoolOf returns the spool of a file that the script writes.
func (r *reader) spoolOf(path string) *spool {
	name := baseName(path)
	if r.spools == nil {
		r.spools = map[string]*spool{}
	}
	if r.spools[name] == nil {
		r.spools[name] = &spool{}
	}
	return r.spools[name]
}

// print notes the literal text that c puts out.
func (r *reader) print(c *Command, at setting) {
	switch {
	case c.Call.Has(programs.Prints):
		at.printed.add(printout{command: c})
	case c.Name == "cat", c.Name == "tee":
		at.piped.pour(at.printed)
		for _, document := range *at.documents {
			at.printed.add(printout{document: document.Text})
		}
	}
}

// runSpool reads the text in s as shell code.
func (r *reader) runSpool(s *spool, at setting) {
	code, ok := r.spooled(s)
	if !ok {
		return
	}
	r.loseTrack() // other output may lie between the pieces
	r.evaluate([]Word{code}, streams{out: at.out})
}

// spooled takes the text out of s, if it holds any.
func (r *reader) spooled(s *spool) (Word, bool) {
	var b builder
	for _, piece := range s.take() {
		switch {
		case piece.command == nil:
			b.add(piece.document)
			b.put('\n', origin{})
		case piece.command.Call.Has(programs.Formats):
			r.printf(&b, piece.command.Args[1:])
		default:
			echo(&b, piece.command.Args[1:])
		}
	}
	return Word{Text: b.text()}, len(b.bytes) > 0
}

func echo(b *builder, args []Word) {
	escapes := false
	for len(args) > 0 && strings.HasPrefix(args[0].S, "-") && strings.Trim(args[0].S[1:], "neE") == "" {
		escapes = escapes || strings.Contains(args[0].S, "e")
		args = args[1:]
	}
	if escapes {
		unescapeC(b, join(args))
	} else {
		b.add(join(args))
	}
	b.put('\n', origin{})
}

// printf repeats the format until the values are used up, or the reader's budget is.
func (r *reader) printf(b *builder, args []Word) {
	if len(args) > 0 && args[0].S == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	var format builder
	unescapeC(&format, args[0].Text)
	for values := args[1:]; ; {
		rest := fill(b, format.text(), values)
		r.budget -= len(format.bytes)
		if len(rest) == 0 || len(rest) == len(values) || r.budget < 0 {
			return
		}
		values = rest
	}
}

// fill adds the format once, with a value for each conversion, and returns the values that are left.
func fill(b *builder, format Text, values []Word) []Word {
	for i := 0; i < len(format.S); i++ {
		if format.S[i] != '%' {
			b.put(format.S[i], format.origin(i))
			continue
		}
		i = len(format.S) - len(strings.TrimLeft(format.S[i+1:], "-+ #.0123456789"))
		switch {
		case i == len(format.S):
		case format.S[i] == '%':
			b.put('%', format.origin(i))
		case len(values) > 0:
			b.add(values[0].Text)
			values = values[1:]
		}
	}
	return values
}

// typed returns the text that keys put on a terminal, given as tmux names them.
func typed(keys []Word) Word {
	var b builder
	for _, key := range keys {
		isChord := len(key.S) == len("C-c") && (strings.HasPrefix(key.S, "C-") || strings.HasPrefix(key.S, "M-"))
		switch {
		case key.S == "Space":
			b.put(' ', origin{})
		case isChord, slices.Contains([]string{"Enter", "Escape", "Tab", "BSpace", "Up", "Down", "Left", "Right"}, key.S):
			b.put('\n', origin{})
		default:
			b.add(key.Text)
		}
	}
	return Word{Text: b.text()}
}
