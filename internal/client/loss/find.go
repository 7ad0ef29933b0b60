package loss

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// finderOf returns the find whose matches an operand stands for, as in "find -exec rm {}" and "find | xargs rm".
func (m *measurer) finderOf(operand argument) (call, bool) {
	count := len(m.earlier)
	var finder *shell.Command
	switch {
	case operand.text == "{}" && count > 0:
		finder = m.earlier[count-1]
	case operand.text == string([]byte{shell.Hole}) && count > 1 && m.earlier[count-1].Name == "xargs":
		finder = m.earlier[count-2]
		splitsSafely := slices.Contains(finder.Call.Args, "-print0") && programs.AnyMatches(m.earlier[count-1].Call.Args, "-0*", "-r0", "--null")
		if !splitsSafely || len(m.part.Command.Call.Args) > 1 && slices.ContainsFunc(m.part.Command.Args[:len(m.part.Command.Args)-1], shell.Word.IsComputed) {
			return call{}, false
		}
	}
	if finder == nil || finder.Call.Deletion() != programs.Matches || finder.Pipeline != m.part.Command.Pipeline || finder.Dir != m.dir() {
		if operand.text == "{}" {
			m.doubt(project.Computed)
		}
		return call{}, false
	}
	return m.callOf(finder), true
}

// removeFound dooms the most that a find can match: all under its folders that has each name that it must have.
func (m *measurer) removeFound(finder call, trees bool) {
	m.loss.Deletes = true
	arguments := finder.arguments[1:]
	end := slices.IndexFunc(arguments, func(a argument) bool { return a.text == "" || strings.ContainsAny(a.text[:1], "-(!") })
	if end < 0 {
		end = len(arguments)
	}
	starts := arguments[:end]
	if end == 0 {
		starts = []argument{{text: "."}}
	}
	isSimple := !programs.AnyMatches(finder.Args, "-L", "-H", "-P", "-E", "-x", "-f", "-follow", "-printf", "-files0-from")
	matches, err := requiredName(finder.Args[1+end:])
	if !isSimple || err != nil || slices.ContainsFunc(arguments, func(a argument) bool { return !a.isKnown() }) {
		m.doubt(project.Unmeasured)
		return
	}
	before := len(m.doomed)
	for _, start := range starts {
		if real, ok := m.locate(start, false); ok && !m.wasMoved(real) {
			m.doomFound(real, matches, trees, m.reachOf(argument{text: start.text}, real))
		}
	}
	m.loss.AtMost = m.loss.AtMost || len(m.doomed) > before
}

// requiredName returns a test that every match of find's expression passes.
func requiredName(expression []string) (func(name string) bool, error) {
	if !programs.AnyMatches(expression, "-o", "-or", ",", "(") {
		for i, word := range expression {
			if word == "-delete" || strings.HasPrefix(word, "-exec") || strings.HasPrefix(word, "-print") {
				break
			}
			isNegated := i > 0 && (expression[i-1] == "!" || expression[i-1] == "-not")
			if word == "-name" && !isNegated && i+1 < len(expression) {
				return matcher(expression[i+1])
			}
		}
	}
	return func(string) bool { return true }, nil
}

func (m *measurer) doomFound(name string, matches func(string) bool, trees bool, how reach) {
	info := m.lstat(name)
	if info == nil {
		return
	}
	if matches(path.Base(name)) && (trees || !info.IsDir()) {
		m.doom(name, info, how)
		return
	}
	if !info.IsDir() {
		return
	}
	if r := m.repositoryOf(name); r != nil && r.isBuildOutput(name) {
		return
	}
	entries, err := m.list(name)
	if err != nil {
		m.fail(err)
	}
	for _, entry := range entries {
		if entry.IsDir() || matches(entry.Name()) {
			m.doomFound(path.Join(name, entry.Name()), matches, trees, how)
		}
	}
}
