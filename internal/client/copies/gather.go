package copies

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/client/git"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/inspect/project"
)

// maxCopy is the most that one copy holds.
const maxCopy = 64 << 20

// A draft is a copy in memory.
type draft struct {
	Copy
	contents map[string][]byte // by their sums
	size     int
}

// gather reads all that l would destroy.
func gather(ctx context.Context, l loss.Loss) (*draft, error) {
	d := &draft{contents: map[string][]byte{}}
	d.Copy = Copy{Format: format, Root: Name(l.Root), Folders: map[Name]fs.FileMode{}}
	staged := map[string][]loss.File{}
	var repositories []string
	for _, lost := range l.Files {
		if ctx.Err() != nil {
			return nil, project.TooSlow
		}
		d.noteFolders(lost.Path)
		if lost.Staged != nil {
			repositories = append(repositories, lost.Staged.Repository)
			staged[lost.Staged.Repository] = append(staged[lost.Staged.Repository], lost)
		}
		if !lost.OnDisk {
			continue
		}
		file, content, err := readFile(lost.Path, maxCopy-d.size)
		if err != nil {
			return nil, err
		}
		d.add(content)
		d.Files = append(d.Files, file)
	}
	slices.Sort(repositories)
	for _, repository := range slices.Compact(repositories) {
		if err := d.addStaged(ctx, repository, staged[repository]); err != nil {
			return nil, err
		}
	}
	for _, history := range l.Histories {
		if err := d.addHistory(ctx, history); err != nil {
			return nil, err
		}
	}
	if d.size > maxCopy {
		return nil, project.TooLarge
	}
	return d, nil
}

func (d *draft) add(content []byte) (sum string) {
	sum = sumOf(content)
	if _, held := d.contents[sum]; !held {
		d.contents[sum] = content
		d.size += len(content)
	}
	return sum
}

// noteFolders records permissions, so that a private folder comes back private.
func (d *draft) noteFolders(name string) {
	for folder := path.Dir(name); len(folder) > 1 && d.Folders[Name(folder)] == 0; folder = path.Dir(folder) {
		if info, err := os.Lstat(folder); err == nil {
			d.Folders[Name(folder)] = info.Mode().Perm()
		}
	}
}

func (d *draft) addStaged(ctx context.Context, repository string, files []loss.File) error {
	r, err := git.Open(ctx, repository)
	if err != nil {
		return err
	}
	var blobs []string
	for _, lost := range files {
		blobs = append(blobs, lost.Staged.Blob)
	}
	const header = 16 // room for the line before each blob
	rest, err := boundedOutput(ctx, r, maxCopy-d.size+header*len(files), blobs, "--no-replace-objects", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, lost := range files {
		line, body, _ := bytes.Cut(rest, []byte("\n"))
		size, err := strconv.Atoi(string(line))
		if err != nil || size >= len(body) {
			return project.Unreadable
		}
		rest = body[size+1:]
		file := File{Path: Name(lost.Path), Content: d.add(body[:size]), Index: Name(repository)}
		file.Link = lost.Staged.Mode == linkMode
		if mode, err := strconv.ParseUint(lost.Staged.Mode, 8, 32); err == nil {
			file.Mode = fs.FileMode(mode).Perm()
		}
		d.Files = append(d.Files, file)
	}
	return nil
}

// linkMode is the mode of a link in an index.
const linkMode = "120000"

func (d *draft) addHistory(ctx context.Context, lost loss.History) error {
	if len(lost.Commits) == 0 && !lost.Deleted {
		return nil
	}
	r, err := git.Open(ctx, lost.Repository)
	if err != nil {
		return err
	}
	gitFolder, err := oneLine(ctx, r, "", "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return err
	}
	history := History{Repository: Name(lost.Repository), GitFolder: Name(gitFolder), Commits: len(lost.Commits), Deleted: lost.Deleted}
	revisions := slices.Clone(lost.Commits)
	for _, ref := range lost.Refs {
		history.Refs = append(history.Refs, Ref{Name: Name(ref.Name), ID: ref.ID})
		revisions = append(revisions, ref.ID)
	}
	if lost.Deleted {
		d.noteFolders(lost.Repository + "/.git")
		shallow, _ := os.ReadFile(gitFolder + "/shallow") // most repositories have none
		history.Shallow = string(shallow)
		branch, _ := oneLine(ctx, r, "", "symbolic-ref", "-q", "HEAD") // none if it is detached
		history.Head.Name = Name(branch)
		history.Head.ID, _ = oneLine(ctx, r, "", "rev-parse", "-q", "--verify", "HEAD") // none before the first commit
		revisions = append(revisions, strings.Fields(history.Head.ID)...)
	} else {
		for _, tip := range lost.Kept {
			revisions = append(revisions, "^"+tip)
		}
	}
	// With one thread, the same commits give the same pack.
	pack, err := boundedOutput(ctx, r, maxCopy-d.size, revisions, "pack-objects", "--revs", "--stdout", "--quiet", "--threads=1", "--delta-base-offset")
	history.Pack = d.add(pack)
	d.Histories = append(d.Histories, history)
	return err
}

func oneLine(ctx context.Context, r git.Runner, input string, args ...string) (string, error) {
	out, err := r.Output(ctx, input, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// boundedOutput gives git some lines, and returns at most limit bytes of its answer.
func boundedOutput(ctx context.Context, r git.Runner, limit int, lines []string, args ...string) ([]byte, error) {
	var in bytes.Buffer
	for _, line := range lines {
		in.WriteString(line + "\n")
	}
	out := &boundedBuffer{limit: limit}
	err := r.Stream(ctx, &in, out, args...)
	if out.overflowed {
		return nil, project.TooLarge
	}
	return out.bytes, err
}

type boundedBuffer struct {
	bytes      []byte
	limit      int
	overflowed bool
}

func (b *boundedBuffer) Write(more []byte) (int, error) {
	if len(b.bytes)+len(more) > b.limit {
		b.overflowed = true
		return 0, project.TooLarge
	}
	b.bytes = append(b.bytes, more...)
	return len(more), nil
}
