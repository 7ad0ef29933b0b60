package survey

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

const (
	maxIndex = 32 << 20
	// gitlinkMode is how git's index marks another repository. Other bytes may look the same, which costs only a walk.
	gitlinkMode = "\x00\x00\xe0\x00"
)

// A walk goes through a folder as one program would.
type walk struct {
	*surveyor
	use programs.Use
}

// ignoreRules holds the rules for a folder.
type ignoreRules struct {
	byKind       [3][]rule // of .gitignore, .ignore and .rgignore. A later kind overrules an earlier one.
	inRepository bool      // elsewhere, a .gitignore may not be obeyed
}

// meetsOnlyOrdinary reports whether a grant may cover all that the program would meet under a real path.
func (w walk) meetsOnlyOrdinary(start string) bool {
	var rules ignoreRules
	for end := range len(start) {
		if start[end] == '/' {
			rules = w.enter(start[:max(end, 1)], rules)
		}
	}
	return w.descend(start, rules)
}

// enter adds the rules of a folder.
func (w walk) enter(folder string, rules ignoreRules) ignoreRules {
	if !w.use.Has(programs.UsesGit | programs.ObeysIgnoreFiles) {
		return rules
	}
	if git := path.Join(folder, ".git"); !w.lookup(git).isAbsent() {
		rules.byKind[0] = w.rulesIn(git+"/info/exclude", folder)
		rules.inRepository = true
	}
	for kind, name := range []string{".gitignore", ".ignore", ".rgignore"} {
		if kind > 0 && w.use.Has(programs.UsesGit) {
			break
		}
		added := w.rulesIn(path.Join(folder, name), folder)
		if kind == 0 && !rules.inRepository {
			added = slices.DeleteFunc(added, func(r rule) bool { return !r.bringsBack })
		}
		rules.byKind[kind] = slices.Concat(rules.byKind[kind], added)
	}
	return rules
}

func (w walk) descend(folder string, rules ignoreRules) bool {
	listing, err := w.list(folder)
	if slices.ContainsFunc(listing, func(item fs.DirEntry) bool { return item.Name()[0] == '.' }) {
		rules = w.enter(folder, rules)
	}
	all := slices.Concat(rules.byKind[:]...)
	for _, item := range listing {
		name := folder + "/" + item.Name()
		if w.use.Has(programs.UsesGit) && strings.EqualFold(item.Name(), ".git") {
			if folder != w.root && !project.Within(w.gitFolderOf(folder), w.root+"/.git") {
				return false // git would start there too, with settings that are not the user's
			}
			continue
		}
		if name == w.root+"/.git" && item.IsDir() && !w.use.Has(programs.ObeysIgnoreFiles) && w.keepsNoLogin() {
			continue
		}
		isBarred := w.isBarred(name, item)
		if !isBarred && !item.IsDir() || w.skips(name, item, all) {
			continue
		}
		if isBarred || !w.descend(name, rules) {
			return false
		}
	}
	return err == nil
}

// keepsNoLogin reports whether a search may go through the root's .git. Its objects are compressed, and only its settings could hold a login.
func (s *surveyor) keepsNoLogin() bool {
	listing, err := s.list(s.root + "/.git")
	holdsMore := slices.ContainsFunc(listing, func(item fs.DirEntry) bool {
		return item.Type() == fs.ModeSymlink || programs.AnyMatches([]string{item.Name()}, "modules", "config.*", "*credential*", ".*")
	})
	settings := strings.ReplaceAll(strings.ToLower(string(s.gitFile("config", maxSettingsFile))), "git@", "")
	for line := range strings.Lines(settings) {
		key, value, _ := strings.Cut(strings.Join(strings.Fields(line), ""), "=")
		isUsual := programs.AnyMatches([]string{key}, "", "[core]", "[user]", "[remote\"*\"]", "[branch\"*\"]", "name", "email", "fetch", "remote", "merge", "*-merge-base", "hookspath") ||
			programs.AnyMatches([]string{value}, "true", "false", "0", "1") || key == "url" && !strings.ContainsAny(value, "@?")
		holdsMore = holdsMore || !isUsual
	}
	return err == nil && !holdsMore
}

// isBarred reports whether no grant lets the program meet an entry.
func (w walk) isBarred(name string, item fs.DirEntry) bool {
	mayFollow := item.Type() == fs.ModeSymlink && !w.use.Has(programs.ObeysIgnoreFiles)
	switch {
	case len(w.use.Endings) > 0: // any folder may be entered, so a file is judged by its whole path
		return !item.IsDir() && w.hasEnding(name) && (mayFollow || strings.Contains(strings.ToLower(name), "/.git/") || sensitive(name))
	case !w.use.Has(programs.UsesGit):
		return mayFollow || strings.EqualFold(item.Name(), ".git") || sensitive(lastTwo(name))
	case !w.use.Searches(), filenames.Of(lastTwo(name)) != filenames.HoldsSecrets:
		return false
	}
	return filenames.IsEnvironment(name) || !w.isTracked(w.fromRoot(name))
}

// lastTwo returns as much of a path as its meaning depends on, once its folder has been judged.
func lastTwo(name string) string { return path.Base(path.Dir(name)) + "/" + path.Base(name) }

// skips reports whether the program surely passes over an entry.
func (w walk) skips(name string, item fs.DirEntry, rules []rule) bool {
	if item.IsDir() && slices.Contains(w.use.Excluded, item.Name()) {
		return true
	}
	if w.hasEnding(name) {
		return false
	}
	if decider, found := lastMatch(rules, name, item.IsDir()); found {
		return !decider.bringsBack
	}
	return w.use.Has(programs.ObeysIgnoreFiles) && item.Name()[0] == '.'
}

func (w walk) hasEnding(name string) bool {
	return slices.ContainsFunc(w.use.Endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}

// isTracked looks for a name as git's index spells it. In a compressed index it finds none.
func (s *surveyor) isTracked(name string) bool {
	length := binary.BigEndian.AppendUint16(nil, uint16(len(name)&0xfff))
	return bytes.Contains(s.gitFile("index", maxIndex), append(length, name+"\x00"...))
}

// gitFile returns a file of the root's repository, which stays on this machine.
func (s *surveyor) gitFile(name string, limit int64) []byte {
	if folder := s.gitFolderOf(s.root); folder != "" {
		return s.whole(folder+"/"+name, limit)
	}
	return s.whole(s.root+"/.git/"+name, limit)
}

// whole returns all of a file, or nothing if it is absent. Anything else is recorded as a failure.
func (s *surveyor) whole(name string, limit int64) []byte {
	resolved, e := s.locate(name)
	body, err := s.readStart(resolved, limit)
	if !e.isAbsent() && (e.err != nil || err != nil || e.stat.Size > limit) {
		_ = s.fail(project.Unreadable)
	}
	return body
}
