package routes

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

// A document is the file's tables, with the line of every key and value.
// The library's decoder would lose those, so its parser is used directly.
type document struct {
	people *table
	routes []*table
}

type table struct {
	line    int
	entries []entry
}

// An entry is a key with its values. A lone value reads as a list of one.
type entry struct {
	key    word
	values []word
}

// A word is a key, a string or a number, as text.
type word struct {
	text string
	line int
}

func (w word) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", w.line, fmt.Sprintf(format, args...))
}

// String quotes a word for an error, unless it could be a token.
func (w word) String() string {
	if len(w.text) > 40 {
		return "the long text here"
	}
	return fmt.Sprintf("%q", w.text)
}

func (w word) folded() string { return strings.ToLower(w.text) }

type scanner struct {
	document
	parser   unstable.Parser
	lineEnds []int  // the offset of each line's end
	current  *table // nil above the first heading
}

func scan(data []byte) (document, error) {
	s := &scanner{document: document{people: &table{}}}
	var text []byte
	for _, line := range safefile.Lines(data) {
		text = append(text, line...)
		s.lineEnds = append(s.lineEnds, len(text))
		text = append(text, '\n')
	}
	if strings.Count(string(text), "[")+strings.Count(string(text), "{") > maxBrackets {
		return document{}, errors.New("has over 100,000 brackets; check that it is the right file")
	}
	s.parser.Reset(text)
	for s.parser.NextExpression() {
		if err := s.take(s.parser.Expression()); err != nil {
			return document{}, err
		}
	}
	if wrong, ok := errors.AsType[*unstable.ParserError](s.parser.Error()); ok {
		at := word{line: s.lineAt(cap(text) - cap(wrong.Highlight))} // the highlight is a slice of text
		return document{}, at.errorf(`this is not TOML (%s); write key = 2 or key = ["text", "more"], with straight quotes and plain spaces`, wrong.Message)
	}
	return s.document, s.parser.Error()
}

func (s *scanner) lineAt(offset int) int {
	index, _ := slices.BinarySearch(s.lineEnds, offset)
	return min(index+1, len(s.lineEnds))
}

// take adds a heading or a key to the document.
func (s *scanner) take(node *unstable.Node) error {
	key := s.keyOf(node)
	switch {
	case node.Kind == unstable.Table && key.folded() == "people":
		s.current = s.people
	case node.Kind == unstable.ArrayTable && key.folded() == "route":
		s.current = &table{line: key.line}
		s.routes = append(s.routes, s.current)
	case node.Kind != unstable.KeyValue:
		return key.errorf("%s is not a heading in this form; write [people], or [[route]] with two brackets", key)
	case s.current == nil:
		return key.errorf("%s stands under no heading; put [people] or [[route]] above it", key)
	default:
		values, err := s.valuesOf(key, node.Value())
		s.current.entries = append(s.current.entries, entry{key: key, values: values})
		return err
	}
	return nil
}

func (s *scanner) keyOf(node *unstable.Node) word {
	var parts []string
	var line int
	for part := node.Key(); part.Next(); {
		parts = append(parts, string(part.Node().Data))
		line = s.lineAt(int(part.Node().Raw.Offset))
	}
	return word{text: strings.Join(parts, "."), line: line}
}

func (s *scanner) valuesOf(key word, value *unstable.Node) ([]word, error) {
	items := []*unstable.Node{value}
	if value.Kind == unstable.Array {
		items = nil
		for child := value.Children(); child.Next(); {
			items = append(items, child.Node())
		}
	}
	if len(items) == 0 {
		return nil, key.errorf("%s is an empty list, which could mean all or none; fill it, or leave the key out", key)
	}
	var values []word
	for _, item := range items {
		if item.Kind != unstable.String && item.Kind != unstable.Integer {
			return nil, key.errorf("%s has a value of the wrong kind; give text in quotes, a whole number, or a list of those", key)
		}
		value := word{text: strings.TrimSpace(string(item.Data)), line: s.lineAt(int(item.Raw.Offset))}
		values = append(values, value)
	}
	return values, nil
}
