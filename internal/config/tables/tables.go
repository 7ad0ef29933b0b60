// Package tables reads a TOML file that a person wrote into flat tables, with the line of every
// key and value. The library's decoder would lose those, so its parser is used directly.
package tables

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"approvalbot/internal/safefile"
)

// maxBrackets bounds how deep the library's parser can recurse.
const maxBrackets = 100_000

// A Table is the entries under one heading.
type Table struct {
	Heading Word // with its brackets, in lower case
	Entries []Entry
}

// An Entry is a key with its values. A lone value reads as a list of one.
type Entry struct {
	Key    Word
	Values []Word
}

// A Word is a key, a string or a number, as text.
type Word struct {
	Text string
	Line int
}

// Errorf returns an error that starts with w's line.
func (w Word) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", w.Line, fmt.Sprintf(format, args...))
}

// String quotes a word for an error, unless it could be a token.
func (w Word) String() string {
	if len(w.Text) > 40 {
		return "the long text here"
	}
	return fmt.Sprintf("%q", w.Text)
}

// Folded returns the text in lower case.
func (w Word) Folded() string { return strings.ToLower(w.Text) }

// CheckRepeats refuses a key that is set twice. fix says what to do about one.
func (t Table) CheckRepeats(fix string) error {
	first := map[string]int{}
	for _, e := range t.Entries {
		if line, repeated := first[e.Key.Folded()]; repeated {
			return e.Key.Errorf("%s is already set on line %d; %s", e.Key, line, fix)
		}
		first[e.Key.Folded()] = e.Key.Line
	}
	return nil
}

type scanner struct {
	headings []string
	tables   []Table
	parser   unstable.Parser
	lineEnds []int // the offset of each line's end
}

// Scan returns a file's tables in order. It takes only the given headings, which are written with their brackets.
func Scan(data []byte, headings ...string) ([]Table, error) {
	s := &scanner{headings: headings}
	var text []byte
	for _, line := range safefile.Lines(data) {
		text = append(text, line...)
		s.lineEnds = append(s.lineEnds, len(text))
		text = append(text, '\n')
	}
	if strings.Count(string(text), "[")+strings.Count(string(text), "{") > maxBrackets {
		return nil, errors.New("has over 100,000 brackets; check that it is the right file")
	}
	s.parser.Reset(text)
	for s.parser.NextExpression() {
		if err := s.take(s.parser.Expression()); err != nil {
			return nil, err
		}
	}
	if wrong, ok := errors.AsType[*unstable.ParserError](s.parser.Error()); ok {
		at := Word{Line: s.lineAt(cap(text) - cap(wrong.Highlight))} // the highlight is a slice of text
		return nil, at.Errorf(`this is not TOML (%s); write key = "text" or key = ["text", "more"], with straight quotes and plain spaces`, wrong.Message)
	}
	return s.tables, s.parser.Error()
}

func (s *scanner) lineAt(offset int) int {
	index, _ := slices.BinarySearch(s.lineEnds, offset)
	return min(index+1, len(s.lineEnds))
}

// take adds a heading or a key.
func (s *scanner) take(node *unstable.Node) error {
	key := s.keyOf(node)
	if node.Kind != unstable.KeyValue {
		return s.takeHeading(key, node.Kind == unstable.ArrayTable)
	}
	if len(s.tables) == 0 {
		return key.Errorf("%s stands under no heading; put %s above it", key, strings.Join(s.headings, " or "))
	}
	values, err := s.valuesOf(key, node.Value())
	current := &s.tables[len(s.tables)-1]
	current.Entries = append(current.Entries, Entry{Key: key, Values: values})
	return err
}

func (s *scanner) takeHeading(name Word, isDouble bool) error {
	heading := "[" + name.Folded() + "]"
	if isDouble {
		heading = "[" + heading + "]"
	}
	if !slices.Contains(s.headings, heading) {
		return name.Errorf("%s is not a heading in this form; write %s with two brackets", name, strings.Join(s.headings, ", or "))
	}
	s.tables = append(s.tables, Table{Heading: Word{Text: heading, Line: name.Line}})
	return nil
}

func (s *scanner) keyOf(node *unstable.Node) Word {
	var parts []string
	var line int
	for part := node.Key(); part.Next(); {
		parts = append(parts, string(part.Node().Data))
		line = s.lineAt(int(part.Node().Raw.Offset))
	}
	return Word{Text: strings.Join(parts, "."), Line: line}
}

func (s *scanner) valuesOf(key Word, value *unstable.Node) ([]Word, error) {
	items := []*unstable.Node{value}
	if value.Kind == unstable.Array {
		items = nil
		for child := value.Children(); child.Next(); {
			items = append(items, child.Node())
		}
	}
	if len(items) == 0 {
		return nil, key.Errorf("%s is an empty list, which could mean all or none; fill it, or leave the key out", key)
	}
	var values []Word
	for _, item := range items {
		if item.Kind != unstable.String && item.Kind != unstable.Integer {
			return nil, key.Errorf("%s has a value of the wrong kind; give text in quotes, a whole number, or a list of those", key)
		}
		value := Word{Text: strings.TrimSpace(string(item.Data)), Line: s.lineAt(int(item.Raw.Offset))}
		values = append(values, value)
	}
	return values, nil
}

// Each reads every value of an entry.
func Each[T any](e Entry, read func(Word) (T, error)) (all []T, err error) {
	for _, value := range e.Values {
		one, err := read(value)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}
