package loss

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
)

const (
	maxVisited  = 300_000 // how many files and folders one request may list
	maxSearched = 5_000   // and how many of them in one folder of build output
)

// A doomedFile is one whose present content a part would remove from its place.
type doomedFile struct {
	info       fs.FileInfo
	named      bool
	repository *repository // nil if it lies in none
}

// A reach says how a part comes to a path.
type reach struct {
	named       bool
	throughLink bool
}

func (m *measurer) reachOf(a argument, real string) reach {
	return reach{named: a.named, throughLink: !m.isTemporary(path.Clean(m.absolute(a.text))) && m.isTemporary(real)}
}

// remove dooms the file or the link that an argument names, or with trees a whole folder.
func (m *measurer) remove(a argument, trees bool) {
	m.loss.Deletes = true
	real, ok := m.locate(a, false)
	if !ok || m.wasMoved(real) {
		return
	}
	if c := m.part.Command; c != nil && c.MayFollow > 0 {
		m.removedAgain = append(m.removedAgain, real)
	}
	if info := m.lstat(real); info != nil && (trees || !info.IsDir()) {
		m.doom(real, info, m.reachOf(a, real))
	}
}

// overwrite dooms the content of the file that an argument leads to.
func (m *measurer) overwrite(a argument) {
	real, ok := m.locate(a, true)
	if !ok || m.wasMoved(real) {
		return
	}
	info := m.lstat(real)
	switch {
	case info == nil, info.IsDir():
	case info.Mode()&fs.ModeDevice != 0, project.Within(real, "/sys"):
		m.doubt(project.Unmeasured)
	case info.Size() > 0:
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 && !m.isTemporary(real) {
			m.doubt(project.Unmeasured) // its other names lose the content too
		}
		m.doom(real, info, m.reachOf(a, real))
	}
}

// wasMoved reports whether an earlier part changes what lies at a path, so that its loss is not known.
func (m *measurer) wasMoved(real string) bool {
	if real == freshFolder && !slices.Contains(m.moved, real) {
		return false
	}
	if overlaps(m.moved, real) {
		m.doubt(project.Changeable)
		return true
	}
	return false
}

func overlaps(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return project.Within(name, other) || project.Within(other, name) })
}

// doom marks a file, or all that a folder holds, apart from what is no loss.
func (m *measurer) doom(name string, info fs.FileInfo, how reach) {
	if m.doomsGitData(name, info) {
		return
	}
	folder := name
	if !info.IsDir() {
		folder = path.Dir(name)
	}
	r := m.repositoryOf(folder)
	isScratch := r == nil && !how.throughLink && m.isTemporary(name)
	switch {
	case r != nil && r.isBuildOutput(name), isScratch && filenames.IsBuildOutput(path.Base(name)), r == nil && m.isCache(name):
		if info.IsDir() {
			m.doomClones(name)
		}
	case info.IsDir():
		m.doomEntries(name, reach{throughLink: how.throughLink})
	case isScratch:
	case info.Mode().IsRegular(), info.Mode()&fs.ModeSymlink != 0:
		m.loss.Deletes = true
		m.doomed[name] = doomedFile{info: info, named: how.named || m.doomed[name].named, repository: r}
	}
}

// isCache reports whether a path that is in no repository holds only what tools fetch or build again.
func (m *measurer) isCache(name string) bool {
	return filenames.InSureOutput(name) || m.Home != "" && project.Within(name, m.Home+"/.cache") && !project.Within(m.Root, m.Home+"/.cache")
}

// doomClones dooms the repositories among the topmost folders of build output, which is not walked further.
func (m *measurer) doomClones(output string) {
	folders := []string{output}
	for i, limit := 0, m.visited+maxSearched; i < len(folders) && m.visited < limit; i++ {
		if filenames.HoldsDependencies(path.Base(folders[i])) {
			continue
		}
		entries, err := m.list(folders[i])
		if err != nil {
			m.fail(err)
		}
		if i > 0 && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
			m.doomEntries(folders[i], reach{})
			continue
		}
		for _, entry := range entries {
			if entry.IsDir() {
				folders = append(folders, path.Join(folders[i], entry.Name()))
			}
		}
	}
}

func (m *measurer) doomEntries(folder string, how reach) {
	entries, err := m.list(folder)
	if err != nil {
		m.fail(err)
	}
	for _, entry := range entries {
		m.doomPath(path.Join(folder, entry.Name()), how)
	}
}

func (m *measurer) doomPath(name string, how reach) {
	if info := m.lstat(name); info != nil {
		m.doom(name, info, how)
	}
}

// doomsGitData handles a path that is a repository's .git, or lies in one and is no ordinary file.
func (m *measurer) doomsGitData(name string, info fs.FileInfo) bool {
	if path.Base(name) == ".git" {
		if info.IsDir() { // a file of that name only points to a repository
			m.deleteRepository(path.Dir(name))
		}
		return true
	}
	_, inside, isGits := strings.Cut(name, "/.git/")
	switch {
	case !isGits, strings.HasPrefix(inside, "hooks"), strings.HasPrefix(inside, "info"):
		return false
	case !strings.HasSuffix(inside, ".lock") && !strings.HasSuffix(inside, "MSG"):
		m.doubt(project.Unmeasured)
	}
	return true
}

// isWorkplace reports whether an argument lies in the project or in a temporary folder. Elsewhere, even a folder that is empty or absent may be a mount point.
func (m *measurer) isWorkplace(a argument) bool {
	name := path.Clean(m.absolute(a.text))
	return name == freshFolder || project.Within(name, m.Root) || m.isTemporary(name)
}

// isTemporary reports whether a path lies in a temporary folder, and neither in the project nor in the home.
func (m *measurer) isTemporary(name string) bool {
	folders := []string{"/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders"}
	if own := path.Clean(os.TempDir()); strings.Contains(strings.ToLower(own), "tmp") {
		folders = append(folders, own)
	}
	inProject := project.Within(name, m.Root) && !slices.Contains(folders, m.Root)
	if inProject || project.Within(name, m.Home) && !slices.Contains(folders, m.Home) {
		return false
	}
	return slices.ContainsFunc(folders, func(folder string) bool { return project.Within(name, folder) })
}
