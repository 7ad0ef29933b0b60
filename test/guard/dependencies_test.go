package guard

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"approvalbot/test/kit"
)

// firstGroups returns the first group of each match.
func firstGroups(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestEveryDirectDependencyHasAReason(t *testing.T) {
	var required []string
	for line := range strings.Lines(kit.Read(kit.Root(), "go.mod")) {
		if !strings.Contains(line, "// indirect") {
			required = append(required, firstGroups(`^(?:require)?\s+(\S+) v\d`, line)...)
		}
	}
	if len(required) == 0 {
		t.Fatal("found no requirement in go.mod")
	}
	_, section, _ := strings.Cut(kit.Read(kit.Root(), "docs", "architecture.md"), "\n## Dependencies\n")
	section, _, _ = strings.Cut(section, "\n## ")
	explained := firstGroups("(?m)^\\| `([^`]+)` \\| [^|\\s]", section)

	for _, module := range required {
		if !slices.Contains(explained, module) {
			t.Errorf("go.mod requires %s; give its reason under Dependencies in docs/architecture.md", module)
		}
	}
	for _, module := range explained {
		if !slices.Contains(required, module) {
			t.Errorf("go.mod does not require %s directly; remove its row from docs/architecture.md", module)
		}
	}
}
