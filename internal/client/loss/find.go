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
		if !splitsSafely && !findsByEnding(finder.Call.Args) || len(m.part.Command.Call.Args) > 1 && slices.ContainsFunc(m.part.Command.Args[:len(m.part.Command.Args)-1], shell.Word.IsComputed) {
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

// findsByEnding reports whether each line that a find prints ends in a given name, so that what xargs splits off its end has that name too.
func findsByEnding(args []string) bool {
	isOpenEnded := slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "*") })
	return slices.Contains(args, "-name") && !isOpenEnded && !programs.AnyMatches(args, "!", "-not", "-print0")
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
	isSplit := !programs.AnyMatches(finder.Args, "-print0", "-delete", "-exec*", "-ok*") // by xargs, at blanks
	kind := requires(finder.Args[:len(finder.Args)-1], "-type")
	onlyEmptyFolders := kind > 0 && finder.Args[kind+1] == "d" && !isSplit && (!trees || requires(finder.Args, "-empty") > 0)
	before := len(m.doomed)
	for _, start := range starts {
		real, ok := m.locate(start, false)
		if !ok || onlyEmptyFolders && m.isWorkplace(start) || m.wasMoved(real) {
			continue
		}
		m.doomFound(real, func(name string) bool {
			found := matches(path.Base(name))
			if found && isSplit && strings.ContainsAny(start.text+strings.TrimPrefix(name, real), " \t\n'\"\\") {
				m.doubt(project.Computed)
			}
			return found
		}, trees, m.reachOf(argument{text: start.text}, real))
	}
	m.loss.AtMost = m.loss.AtMost || len(m.doomed) > before
}

// requires returns the index of a test that every match of find's expression passes, or -1.
func requires(expression []string, test string) int {
	if programs.AnyMatches(expression, "-o", "-or", ",", "(") {
		return -1
	}
	for i, word := range expression {
		if programs.AnyMatches([]string{word}, "-delete", "-exec*", "-ok*", "-print*") {
			break
		}
		isNegatedOrValue := i > 0 && programs.AnyMatches(expression[i-1:i], "!", "-not", "-*name", "-*path")
		if word == test && !isNegatedOrValue {
			return i
		}
	}
	return -1
}

// requiredName returns a test that the name of every match of find's expression passes.
func requiredName(expression []string) (func(name string) bool, error) {
	expression, globs := joinNames(expression)
	switch at := requires(expression, "-name"); {
	case at < 0, at+1 == len(expression):
		globs = []string{"*"}
	case expression[at+1] != anyOfNames:
		globs = expression[at+1 : at+2]
	}
	var tests []func(string) bool
	for _, glob := range globs {
		test, err := matcher(glob)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return func(name string) bool {
		return slices.ContainsFunc(tests, func(test func(string) bool) bool { return test(name) })
	}, nil
}

// anyOfNames stands for the globs that joinNames took out. No argument can hold it.
const anyOfNames = "\x00"

// joinNames makes one test of "( -name a -o -name b )", and returns its globs. Only a whole expression needs no brackets.
func joinNames(expression []string) (joined, globs []string) {
	start, end := slices.Index(expression, "("), slices.Index(expression, ")")
	if start < 0 || end < start {
		start, end = -1, len(expression)
	}
	for test := range slices.Chunk(expression[start+1:end], 3) {
		if len(test) < 2 || test[0] != "-name" || len(test) == 3 && test[2] != "-o" {
			return expression, nil
		}
		globs = append(globs, test[1])
	}
	if globs == nil {
		return expression, nil
	}
	return slices.Concat(expression[:max(start, 0)], []string{"-name", anyOfNames}, expression[min(end+1, len(expression)):]), globs
}

func (m *measurer) doomFound(name string, matches func(string) bool, trees bool, how reach) {
	info := m.lstat(name)
	if info == nil {
		return
	}
	if matches(name) && (trees || !info.IsDir()) {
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
		if inner := path.Join(name, entry.Name()); entry.IsDir() || matches(inner) {
			m.doomFound(inner, matches, trees, how)
		}
	}
}
