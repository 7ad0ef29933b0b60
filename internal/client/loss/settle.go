package loss

import (
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // git names content by it
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"approvalbot/internal/inspect/project"
)

const (
	// maxHashed is the size of the largest file that is looked for in other places.
	maxHashed = 64 << 20
	// searchTime is how long old commits are searched for a file's content.
	searchTime = 700 * time.Millisecond
)

// A candidate is content that would leave its place, and may survive in another.
type candidate struct {
	path   string
	blob   string // empty if it was not hashed
	size   int64
	staged *Staged // nil for what is on the disk
}

// settle turns what is doomed into what is lost.
func (m *measurer) settle() {
	doomed := map[*repository][]string{}
	for name, file := range m.doomed {
		if file.repository != nil && !file.repository.load() {
			continue
		}
		doomed[file.repository] = append(doomed[file.repository], name)
	}
	losesCommits := map[*history]bool{}
	for _, folder := range slices.Sorted(maps.Keys(m.histories)) {
		if lost := m.histories[folder].lost(); len(lost.Commits) > 0 {
			m.loss.Histories = append(m.loss.Histories, lost)
			losesCommits[m.histories[folder]] = true
		}
	}

	var lost []candidate
	for _, name := range doomed[nil] {
		lost = append(lost, candidate{path: name, size: m.doomed[name].info.Size()})
	}
	for folder, r := range m.repositories {
		if r != nil && r.top == folder && r.loaded && !r.broken {
			candidates := append(r.onDisk(doomed[r], losesCommits[r.history]), r.unstaged()...)
			lost = append(lost, r.withoutSurvivors(candidates)...)
		}
	}
	m.record(lost)
}

func (m *measurer) record(lost []candidate) {
	files := map[string]File{}
	for _, c := range lost {
		file := files[c.path]
		doomed := m.doomed[c.path]
		file.Path = c.path
		file.Named = doomed.named
		file.Size = max(file.Size, c.size)
		file.OnDisk = file.OnDisk || c.staged == nil
		file.Staged = cmp.Or(file.Staged, c.staged)
		files[c.path] = file

		mayBeSaved := doomed.repository != nil && doomed.repository.rearranged || overlaps(m.copied, c.path)
		m.loss.AtMost = m.loss.AtMost || mayBeSaved
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		m.loss.Files = append(m.loss.Files, files[name])
	}
}

// onDisk returns the doomed files whose content is not plainly in a commit that stays.
func (r *repository) onDisk(names []string, losesCommits bool) (candidates []candidate) {
	for _, name := range names {
		info := r.m.doomed[name].info
		blob := r.blobOnDisk(r.relative(name))
		_, isStaged := r.staged[r.relative(name)]
		switch {
		case blob == "":
			candidates = append(candidates, candidate{path: name, blob: r.hash(name, info), size: info.Size()})
		case isStaged, losesCommits:
			candidates = append(candidates, candidate{path: name, blob: blob, size: info.Size()})
		}
	}
	return candidates
}

// unstaged returns the staged content that would leave the index and is on no disk. A draft does not count if its later version stays.
func (r *repository) unstaged() (candidates []candidate) {
	for name, inHead := range r.staged {
		entry, wasThere := r.original[name]
		if !wasThere || !r.changed[name] || r.index[name].blob == entry.blob || entry.mode == submoduleMode {
			continue
		}
		real := path.Join(r.top, name)
		_, isDoomed := r.m.doomed[real]
		if info := r.m.lstat(real); info != nil && !isDoomed && !r.history.deleted && r.hash(real, info) != inHead {
			continue
		}
		candidates = append(candidates, candidate{path: real, blob: entry.blob, staged: &Staged{Repository: r.top, Mode: entry.mode, Blob: entry.blob}})
	}
	return candidates
}

// withoutSurvivors drops the candidates whose content stays in the index, in another file or in a commit.
func (r *repository) withoutSurvivors(candidates []candidate) []candidate {
	for _, find := range []func(wanted map[string]int64){r.findInIndex, r.findInCommits, r.findInFiles} {
		wanted := map[string]int64{}
		for _, c := range candidates {
			wanted[c.blob] = c.size
		}
		delete(wanted, "")
		if len(wanted) == 0 {
			break
		}
		find(wanted)
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
			_, isMissing := wanted[c.blob]
			return c.blob != "" && !isMissing
		})
		for i, c := range candidates {
			candidates[i].size = max(c.size, wanted[c.blob])
		}
	}
	return candidates
}

// findInIndex, like the other two, deletes from wanted each blob that it finds. wanted holds their sizes.
func (r *repository) findInIndex(wanted map[string]int64) {
	if !r.history.deleted {
		for _, entry := range r.index {
			delete(wanted, entry.blob)
		}
	}
	for name, entry := range r.original {
		if _, isWanted := wanted[entry.blob]; isWanted && r.blobOnDisk(name) != "" && !r.m.isDoomed(path.Join(r.top, name)) {
			delete(wanted, entry.blob)
		}
	}
}

func (m *measurer) isDoomed(name string) bool {
	_, isDoomed := m.doomed[name]
	return isDoomed
}

func (r *repository) findInCommits(wanted map[string]int64) {
	anyIsStored := false
	asked := strings.Join(slices.Collect(maps.Keys(wanted)), "\n") + "\n"
	stored, _ := r.git.Output(r.m.ctx, asked, "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer") // what it does not find counts as lost
	for line := range strings.Lines(stored) {
		var blob string
		var size int64
		if _, err := fmt.Sscan(line, &blob, &size); err == nil {
			wanted[blob] = size
			anyIsStored = true
		}
	}
	if !anyIsStored {
		return
	}
	tips := strings.Join(r.history.kept(), "\n") + "\n"
	ctx, cancel := context.WithTimeout(r.m.ctx, searchTime)
	defer cancel()
	reachable, err := r.git.Output(ctx, tips, "rev-list", "--objects", "--no-object-names", "--in-commit-order", "--missing=allow-any", "--stdin")
	for blob := range strings.FieldsSeq(reachable) {
		delete(wanted, blob)
	}
	r.m.loss.AtMost = r.m.loss.AtMost || err != nil && len(wanted) > 0
}

func (r *repository) findInFiles(wanted map[string]int64) {
	sizes := setOf(slices.Collect(maps.Values(wanted)))
	for _, files := range []map[string]bool{r.changed, r.untracked, r.ignored} {
		for name := range files {
			real := path.Join(r.top, name)
			if r.m.isDoomed(real) || r.isBuildOutput(real) {
				continue
			}
			if info, err := os.Lstat(real); err == nil && !info.IsDir() && sizes[info.Size()] {
				delete(wanted, r.hash(real, info))
			}
		}
	}
}

// hash returns the id that git would give a file's bytes or a link's target, or "" if that cannot be told.
func (r *repository) hash(name string, info fs.FileInfo) string {
	if info.Size() > maxHashed || r.m.ctx.Err() != nil {
		return ""
	}
	content, err := contentOf(name, info)
	if err != nil {
		return ""
	}
	sum := sha1.New() //nolint:gosec // git names content by it
	if r.git.Setting("extensions.objectformat") == "sha256" {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00%s", len(content), content) // a hash takes any write
	return hex.EncodeToString(sum.Sum(nil))
}

func contentOf(name string, info fs.FileInfo) ([]byte, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(name)
		return []byte(target), err
	}
	if !info.Mode().IsRegular() {
		return nil, project.Unreadable
	}
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, maxHashed+1))
}
