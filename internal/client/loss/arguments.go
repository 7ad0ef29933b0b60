package loss

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/pattern"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// freshFolder stands for whatever mktemp makes. No file can have this name.
const freshFolder = "/\x00"

// An argument is one word as its program gets it.
type argument struct {
	text  string // holds a shell.Hole if it is not known
	named bool   // the request spells it out, with no glob
}

func (a argument) isKnown() bool { return !programs.HasHole(a.text) }

// A call is a command as its program gets it.
type call struct {
	programs.Call
	arguments []argument // one for each of Args
}

func (m *measurer) callOf(c *shell.Command) call {
	arguments := []argument{{text: c.Args[0].S}}
	for _, word := range c.Args[1:] {
		arguments = append(arguments, m.expand(word)...)
	}
	texts := make([]string, len(arguments))
	for i, a := range arguments {
		texts[i] = a.text
	}
	return call{Call: programs.Match(texts), arguments: arguments}
}

// has reports whether one of the options is given. A long one may be abbreviated.
func (c call) has(options ...string) bool {
	return slices.ContainsFunc(c.Parts, func(part programs.Part) bool { return isOption(part, options) })
}

func isOption(part programs.Part, options []string) bool {
	return part.Role == programs.Option && slices.ContainsFunc(options, func(option string) bool {
		return part.Text == option || len(part.Text) > len("--") && strings.HasPrefix(part.Text, "--") && strings.HasPrefix(option, part.Text)
	})
}

// values returns what the options are given.
func (c call) values(options ...string) (values []string) {
	for i, part := range c.Parts {
		if i > 0 && part.Role == programs.OptionValue && isOption(c.Parts[i-1], options) {
			values = append(values, part.Text)
		}
	}
	return values
}

// value returns the last of values, or "".
func (c call) value(options ...string) string {
	values := c.values(options...)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func (c call) operands() (operands []argument) {
	for _, part := range c.Parts {
		if part.Role == programs.Operand {
			operands = append(operands, c.arguments[part.Arg])
		}
	}
	return operands[c.CopyingWords():]
}

// expand returns what the shell makes of a word.
func (m *measurer) expand(word shell.Word) (arguments []argument) {
	fields, known := m.part.Script.Fields(word)
	switch {
	case word.S == "{}":
		return []argument{{text: word.S}}
	case !known && programs.HasHole(word.S):
		return []argument{{text: word.S}}
	case !known:
		return []argument{{text: word.S + string([]byte{shell.Hole})}}
	}
	for _, field := range fields {
		arguments = append(arguments, m.expandField(field)...)
	}
	return arguments
}

func (m *measurer) expandField(field shell.Field) []argument {
	unknown := []argument{{text: string([]byte{shell.Hole})}}
	switch {
	case field.Fresh:
		return []argument{{text: freshFolder}}
	case field.Home && m.Home == "", strings.Contains(field.Glob, "**"): // the depth of ** depends on the shell
		return unknown
	}
	start := ""
	if field.Home {
		start = m.Home
		field.Text = m.Home + field.Text[1:]
		field.Glob = strings.TrimPrefix(field.Glob, "~")
	}
	if field.Glob == "" || m.dir().Elsewhere {
		return []argument{{text: field.Text, named: field.Glob == ""}}
	}
	matches, err := m.glob(start, field.Glob)
	if err != nil {
		return unknown
	}
	if len(matches) == 0 {
		matches = []string{field.Text}
	}
	arguments := make([]argument, len(matches))
	for i, match := range matches {
		arguments[i].text = match
	}
	return arguments
}

// glob returns a pattern's matches as a shell spells them, each after start.
func (m *measurer) glob(start, glob string) ([]string, error) {
	matches := []string{start}
	for i, piece := range strings.Split(glob, "/") {
		var next []string
		for _, folder := range matches {
			if i > 0 {
				folder += "/"
			}
			names, err := m.match(folder, piece)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				next = append(next, folder+name)
			}
		}
		matches = next
	}
	return slices.DeleteFunc(matches, func(match string) bool {
		_, err := os.Lstat(m.absolute(match))
		return isAbsent(err)
	}), nil
}

var escaped = regexp.MustCompile(`(?s)\\(.)`)

// match returns the names in a folder that one piece of a glob matches.
func (m *measurer) match(folder, piece string) ([]string, error) {
	if !pattern.HasMeta(piece, 0) {
		return []string{escaped.ReplaceAllString(piece, "$1")}, nil
	}
	folder = m.absolute(folder)
	if folder == freshFolder {
		return nil, nil
	}
	real, err := m.Resolve(folder)
	if err != nil {
		return nil, err
	}
	matches, err := matcher(piece)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(m.moved, func(moved string) bool {
		return project.Within(real, moved) || path.Dir(moved) == real && matches(path.Base(moved))
	}) {
		return nil, project.Changeable
	}
	entries, err := m.list(real)
	var names []string
	for _, entry := range entries {
		isHidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(strings.TrimPrefix(piece, `\`), ".")
		if !isHidden && matches(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func matcher(glob string) (func(name string) bool, error) {
	expression, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	return compiled.MatchString, nil
}

// list returns a folder's entries, and none if there is no such folder.
func (m *measurer) list(folder string) ([]os.DirEntry, error) {
	switch {
	case m.ctx.Err() != nil:
		return nil, project.TooSlow
	case m.visited > maxVisited:
		return nil, project.TooMany
	}
	entries, err := os.ReadDir(folder)
	m.visited += len(entries)
	if isAbsent(err) {
		return nil, nil
	}
	return entries, err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// absolute returns the path that a text names where the current part runs, or "" if that is not known.
func (m *measurer) absolute(text string) string {
	switch {
	case strings.HasPrefix(text, freshFolder):
		return freshFolder
	case path.IsAbs(text):
		return text
	case m.dir().Fresh && !strings.Contains(text, ".."):
		return freshFolder
	case m.part.Directory == "":
		return ""
	}
	return m.part.Directory + "/" + text
}

// locate returns the real path that an argument names. A link at its end is followed only on
// request, or before a slash. If there is nothing to measure it reports false, and records why.
func (m *measurer) locate(a argument, follow bool) (string, bool) {
	name := m.absolute(a.text)
	switch {
	case !a.isKnown(), m.holdsPlaceholder(a.text):
		m.doubt(project.Computed)
		return "", false
	case a.text == "", isStream(a.text):
		return "", false
	case m.dir().Elsewhere:
		if name := path.Clean(a.text); !programs.AnyMatches([]string{name}, "/tmp/*", "/var/tmp/*") && !filenames.InSureOutput(name) {
			m.doubt(project.Elsewhere)
		}
		return "", false
	case name == freshFolder:
		return name, true
	}
	folder, base := path.Split(name)
	if follow || base == "" || base == "." || base == ".." {
		folder = name
		base = ""
	}
	real, err := m.Resolve(folder)
	if err != nil {
		m.fail(err)
		return "", false
	}
	return path.Join(real, base), true
}

// holdsPlaceholder reports whether a program such as find or xargs may put a name into a text.
func (m *measurer) holdsPlaceholder(text string) bool {
	return strings.Contains(text, "{}") || slices.ContainsFunc(m.placeholders, func(mark string) bool { return strings.Contains(text, mark) })
}

// isStream is true of the names under /dev that hold nothing.
func isStream(name string) bool {
	return programs.AnyMatches([]string{name}, "/dev/null", "/dev/zero", "/dev/full", "/dev/std*", "/dev/tty*", "/dev/pts/*", "/dev/fd/*", "/dev/tcp/*", "/dev/udp/*", "/proc/*/fd/*")
}
