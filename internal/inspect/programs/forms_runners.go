package programs

import (
	"path"
	"slices"
	"strings"
)

// TakesForTest is false where a call of a tool would run a file or a folder that it would not have
// taken for a test by itself. The runners that are not named here only filter the tests that they find.
func TakesForTest(call []string, name string) bool {
	base := path.Base(name)
	mayBeFile := strings.ContainsAny(base, ".*?[{") && base != "."
	has := func(word string) bool {
		return slices.ContainsFunc(call, func(arg string) bool { return path.Base(arg) == word })
	}
	isNodeTest := matchesAny(base, names("*.test.* *.spec.* *_test.*")) && !strings.Contains(name, "node_modules")
	switch {
	case has("pytest") && mayBeFile:
		return matchesAny(base, names("test_*.py *_test.py"))
	case has("pytest"):
		return name == "." || AnyMatches(strings.Split(name, "/"), "test", "tests")
	case has("mocha"), has("--test"):
		return isNodeTest || name == "test" || path.Dir(name) == "test" && mayBeFile
	case has("bun") && has("test"):
		return isNodeTest || !mayBeFile || strings.HasSuffix(base, ".test")
	}
	return true
}
