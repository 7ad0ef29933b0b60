package survey

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

// A rule is one line of an ignore file. In doubt it errs towards meeting a file.
type rule struct {
	folder      string   // that it applies under, with a slash at its end
	parts       []string // patterns for a path from there
	bringsBack  bool
	onlyFolders bool
}

// rulesIn returns the rules of an ignore file for a folder. Git follows no link to one, while rg does.
func (s *surveyor) rulesIn(name, folder string) (rules []rule) {
	isLink := s.lookup(name).isLink()
	for line := range strings.Lines(string(s.whole(name, project.MaxFile))) {
		pattern, bringsBack := strings.CutPrefix(strings.TrimRight(bom.Trim(line), " \r\n"), "!")
		_, malformed := path.Match(pattern, "")
		isOdd := malformed != nil || strings.TrimSpace(pattern) != pattern || programs.AnyMatches([]string{pattern}, "*{*", `*\*`, "*[!*", "*[:*")
		if pattern == "" || line[0] == '#' || !bringsBack && (isOdd || isLink) {
			continue
		}
		if isOdd {
			pattern = "*"
		}
		pattern, onlyFolders := strings.CutSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		if bringsBack {
			pattern = strings.ToLower(pattern)
		}
		parts := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
		rules = append(rules, rule{folder: strings.TrimSuffix(folder, "/") + "/", parts: parts, bringsBack: bringsBack, onlyFolders: onlyFolders})
	}
	return rules
}

// lastMatch returns the rule that decides on a path, if any does.
func lastMatch(rules []rule, name string, isFolder bool) (rule, bool) {
	for _, r := range slices.Backward(rules) {
		below := strings.TrimPrefix(name, r.folder)
		if r.bringsBack {
			below = strings.ToLower(below) // as git has it on some disks
		}
		if (isFolder || !r.onlyFolders) && matchesParts(r.parts, below) {
			return r, true
		}
	}
	return rule{}, false
}

// matchesParts lets ** stand for any folders, in time that is the product of the two lengths.
func matchesParts(parts []string, name string) bool {
	if len(parts) == 2 && parts[0] == "**" {
		return matches(parts[1], path.Base(name))
	}
	reached := make([]bool, len(parts)+1) // by how many parts are used up
	reached[0] = true
	for element := range strings.SplitSeq(name, "/") {
		next := make([]bool, len(reached))
		for i, part := range parts {
			if part == "**" && reached[i] {
				reached[i+1] = true
				next[i] = true
			}
			next[i+1] = reached[i] && matches(part, element)
		}
		reached = next
	}
	return reached[len(parts)]
}
