package shell

import "strings"

// A Node is a place that text passes through: a variable, a pipe, a file or a
// command. The graph of nodes ignores order, so it errs towards "may reach".
type Node int32

const (
	nowhere Node = iota
	// Evaluated receives whatever is run as code or used as a command's name.
	Evaluated
	// Anything stands for values that cannot be traced, such as $1 and ${!name}.
	Anything
)

type edge struct{ from, to Node }

type flow struct {
	last      Node
	edges     []edge
	variables map[string]Node
	written   map[string]Node // by base name
}

func (f *flow) node() Node {
	f.last = max(f.last, Anything) + 1
	return f.last
}

func (f *flow) link(from, to Node) {
	if from != nowhere && to != nowhere {
		if f.edges == nil {
			f.edges = make([]edge, 0, 8) // enough for most one-liners
		}
		f.edges = append(f.edges, edge{from: from, to: to})
	}
}

func (f *flow) feed(w *Word, to Node) {
	w.Into = to
	for fill := range w.Fills() {
		f.link(fill.From, to)
	}
}

func (f *flow) named(table *map[string]Node, name string) Node {
	n, ok := (*table)[name]
	if !ok {
		if *table == nil {
			*table = map[string]Node{}
		}
		n = f.node()
		(*table)[name] = n
	}
	return n
}

func (f *flow) variable(name string) Node {
	setByShell := name == "_" || name == "REPLY" || name == "OPTARG" || name == "MAPFILE" || strings.HasPrefix(name, "BASH_")
	if setByShell || !isName(name) {
		return Anything
	}
	return f.named(&f.variables, name)
}

func (f *flow) file(path string) Node { return f.named(&f.written, baseName(path)) }

// Reaching returns, for every Node, whether its text may arrive at a sink.
func (f *flow) Reaching(sinks ...Node) []bool {
	reaches := make([]bool, max(f.last, Anything)+1)
	first := make([]int32, len(reaches)) // heads of the lists of edges into each node, counted from 1
	next := make([]int32, len(f.edges))
	for i, e := range f.edges {
		next[i] = first[e.to]
		first[e.to] = int32(i + 1)
	}
	for stack := append([]Node(nil), sinks...); len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n == nowhere || reaches[n] {
			continue
		}
		reaches[n] = true
		for i := first[n]; i > 0; i = next[i-1] {
			stack = append(stack, f.edges[i-1].from)
		}
	}
	return reaches
}

// linkFiles connects each file that the script writes to the words that name it.
func (s *Script) linkFiles() {
	if len(s.written) == 0 {
		return
	}
	all := s.node()
	for _, file := range s.written {
		s.link(file, all)
	}
	link := func(w Word) {
		if w.Expands {
			s.link(all, w.Into)
		}
		s.link(s.written[baseName(w.S)], w.Into)
	}
	for _, c := range s.Commands {
		for _, w := range c.Args {
			link(w)
		}
	}
	for _, f := range s.Files {
		link(f.Path)
	}
}

func isName(s string) bool {
	for i := range len(s) {
		c := s[i]
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		laterDigit := i > 0 && '0' <= c && c <= '9'
		if !letter && !laterDigit {
			return false
		}
	}
	return s != ""
}
