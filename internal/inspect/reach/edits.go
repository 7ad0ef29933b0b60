package reach

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
)

// An Edit is the creation of one file, or a change to it.
type Edit struct {
	File  project.File
	Hunks string
}

// OfEdits returns the reach of a request that makes these edits in a directory, and does nothing else.
func OfEdits(edits []Edit, directory string, found project.Context) Reach {
	if len(edits) == 0 || !ordinaryRoot(found.Root, found.Home) {
		return Reach{}
	}
	for _, edit := range edits {
		if !ordinaryFile(edit.File, directory, found) || edit.setsHooks() || losesContent(edit.File, edits) {
			return Reach{}
		}
	}
	return Reach{Root: found.Root, Repository: found.Repository, Edits: true}
}

// ordinaryRoot is false of a root that holds the home, or that is itself a folder of settings.
func ordinaryRoot(root, home string) bool {
	if !path.IsAbs(root) || root == "/" {
		return false
	}
	root = filenames.FoldName(root)
	home = filenames.FoldName(home)
	if project.Within(home, root) || strings.HasPrefix(path.Base(root), ".") || filenames.Sensitive(root) {
		return false
	}
	inSettings := home != "" && (strings.HasPrefix(root, home+"/.") || project.Within(root, home+"/library"))
	return !inSettings || filenames.InCheckouts(root)
}

// ordinaryFile judges both the name that a request gives and the place that it leads to.
func ordinaryFile(file project.File, directory string, found project.Context) bool {
	fromRoot, inside := strings.CutPrefix(file.Real, found.Root+"/")
	if !inside || !file.Plain || !filenames.Editable(fromRoot) {
		return false
	}
	// Agents differ on whether they expand a tilde, and on whether they trim blanks.
	if strings.HasPrefix(file.Name, "~") || file.Name != strings.TrimSpace(file.Name) {
		return false
	}
	written := path.Clean(project.Absolute(file.Name, directory, ""))
	if written == file.Real {
		return true
	}
	// After a link, the text and the disk disagree on where .. leads.
	if slices.Contains(strings.Split(file.Name, "/"), "..") {
		return false
	}
	if rest, below := strings.CutPrefix(written, path.Clean(directory)+"/"); below {
		written = path.Join(found.Directory, rest)
	}
	return filenames.Editable(strings.TrimPrefix(strings.TrimPrefix(written, found.Root+"/"), "/"))
}

// editedHookSection matches the start of a hook manager's settings in package.json, or an escape that could spell one.
var editedHookSection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(husky|simple-git-hooks|gitHooks|ghooks|lint-staged|nano-staged|pre-commit|pre-push)"[\s+]*:[\s+]*[{\[]|"(precommit|prepush)"|\\u00[2-7]`)
})

// setsHooks is true of a package.json that holds a hook manager's settings, or may come to.
func (e Edit) setsHooks() bool {
	if filenames.FoldName(path.Base(e.File.Real)) != "package.json" {
		return false
	}
	body, known := e.File.Body.Get()
	return e.File.Exists && !known || editedHookSection().MatchString(body) || editedHookSection().MatchString(e.Hunks)
}

// losesContent is true where the edits would leave a file blank, or change one that is not known to hold text.
// Of a file that is too large to read, they may change only a small part that they quote.
func losesContent(file project.File, edits []Edit) bool {
	bytes := map[byte]int{} // other than blanks, by the first of their line
	for _, edit := range edits {
		if edit.File.Real != file.Real {
			continue
		}
		for line := range strings.Lines(edit.Hunks) {
			bytes[line[0]] += countVisible(line[1:])
		}
	}
	body, known := file.Body.Get()
	quoted := bytes['-'] + bytes[' ']
	switch {
	case !file.Exists, known && countVisible(body) == 0:
		return false
	case known:
		return len(bytes) == 0 || countVisible(body)+bytes['+'] <= bytes['-']
	}
	return file.Body.Why() != project.TooLarge || quoted == 0 || int64(quoted) > file.Size/4
}

func countVisible(text string) int { return len(strings.Join(strings.Fields(text), "")) }
