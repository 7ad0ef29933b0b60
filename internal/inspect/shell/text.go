package shell

import (
	"iter"

	"mvdan.cc/sh/v3/syntax"

	"approvalbot/internal/inspect/programs"
)

// Hole stands in a Text for an expansion, whose value is not known until the
// command runs. The byte cannot occur in UTF-8.
const Hole = programs.Hole

// A Text is a string as the shell sees it after quote removal.
type Text struct {
	S string

	base    int      // where S starts in the source, if origins is nil
	origins []origin // otherwise, one for each byte of S
}

// An origin is the source range of one byte. For a Hole, start is negative and
// end is the Node that fills it.
type origin struct{ start, end int32 }

const (
	quotedHole = -1
	splitHole  = -2
)

// A Word is a Text with what the shell does to it.
type Word struct {
	Text
	Into    Node // what receives it
	Expands bool // it holds an unquoted glob or brace
	Home    bool // it starts with a ~ that the shell replaces with the user's home

	tree       *syntax.Word // as it was typed; nil for a part of a word, or one that a program makes
	scope      *scope       // in which it is expanded
	oneOfMany  bool         // its command treats each such word alike and apart, as rm does
	leftBehind bool         // it may be used in another directory than it is expanded in
}

// A Fill describes one Hole.
type Fill struct {
	At    int
	From  Node
	Split bool // unquoted, so its value may become several words
}

func (t Text) origin(i int) origin {
	if t.origins == nil {
		return origin{start: int32(t.base + i), end: int32(t.base + i + 1)}
	}
	return t.origins[i]
}

// IsComputed reports whether w holds an expansion, a glob or a brace.
func (w Word) IsComputed() bool { return w.Expands || programs.HasHole(w.S) }

func (t Text) slice(start, end int) Text {
	if t.origins == nil {
		return Text{S: t.S[start:end], base: t.base + start}
	}
	return Text{S: t.S[start:end], origins: t.origins[start:end]}
}

// from returns the rest of w from a byte on.
func (w Word) from(start int) Word {
	w.Text = w.slice(start, len(w.S))
	w.Home = w.Home && start == 0
	if start > 0 {
		w.tree = nil
	}
	return w
}

// Source yields the source ranges that spell S[start:end]. Quotes and
// expansions are in none of them.
func (t Text) Source(start, end int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if t.origins == nil {
			if start < end {
				yield(t.base+start, t.base+end)
			}
			return
		}
		var run origin
		for _, o := range t.origins[start:end] {
			switch {
			case o.start < 0 || o.start == o.end:
			case run.end > run.start && o.start <= run.end:
				run.end = o.end
			default:
				if run.end > run.start && !yield(int(run.start), int(run.end)) {
					return
				}
				run = o
			}
		}
		if run.end > run.start {
			yield(int(run.start), int(run.end))
		}
	}
}

// Fills yields the holes of t.
func (t Text) Fills() iter.Seq[Fill] {
	return func(yield func(Fill) bool) {
		for i, o := range t.origins {
			if o.start < 0 && !yield(Fill{At: i, From: Node(o.end), Split: o.start == splitHole}) {
				return
			}
		}
	}
}

// builder assembles a Text byte by byte.
type builder struct {
	bytes   []byte
	origins []origin
}

func (b *builder) put(c byte, o origin) {
	b.bytes = append(b.bytes, c)
	b.origins = append(b.origins, o)
}

func (b *builder) add(t Text) {
	for i := range len(t.S) {
		b.put(t.S[i], t.origin(i))
	}
}

// escape adds c as the meaning of t.S[start:end].
func (b *builder) escape(c byte, t Text, start, end int) {
	first, last := t.origin(start), t.origin(end-1)
	if first.start < 0 || last.start < 0 {
		b.add(t.slice(start, end))
		return
	}
	b.put(c, origin{start: first.start, end: last.end})
}

func (b *builder) text() Text { return Text{S: string(b.bytes), origins: b.origins} }

// join puts blanks between words, as eval and ssh do.
func join(words []Word) Text {
	if len(words) == 1 {
		return words[0].Text
	}
	var b builder
	for i, w := range words {
		if i > 0 {
			b.put(' ', origin{})
		}
		b.add(w.Text)
	}
	return b.text()
}
