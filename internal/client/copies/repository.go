package copies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"approvalbot/internal/client/git"
	"approvalbot/internal/client/loss"
)

// checkFolder fails unless a folder is there, with no link on the way to it.
func checkFolder(name Name, modes map[Name]fs.FileMode) error {
	fd, err := openFolder(string(name), modes)
	if err != nil {
		return err
	}
	return unix.Close(fd)
}

// inGitFolder runs git on the repository at that very folder, and never on one above it.
func inGitFolder(ctx context.Context, folder Name, input string, args ...string) (string, error) {
	if err := checkFolder(folder, nil); err != nil {
		return "", err
	}
	r, err := git.Open(ctx, string(folder))
	if err != nil {
		return "", err
	}
	return oneLine(ctx, r, input, append([]string{"--git-dir=."}, args...)...)
}

// planHistory plans the return of commits and their names, and reports whether a work tree is made again.
func (p *Plan) planHistory(ctx context.Context, h History) (remade bool) {
	pack, whole := p.content(h.Pack, h.Repository)
	if !whole {
		return false
	}
	listed, err := inGitFolder(ctx, h.GitFolder, "", "for-each-ref", "--format=%(refname) %(objectname)")
	isGone := h.Deleted && errors.Is(err, fs.ErrNotExist)
	if err != nil && !isGone {
		p.block(h.GitFolder, fmt.Errorf("%w; the commits need that repository", err))
		return false
	}
	refs := slices.Clone(h.Refs)
	hasWorkTree := h.GitFolder == h.Repository+"/.git"
	if isGone {
		what := h.GitFolder.String()
		if hasWorkTree {
			what += ", and the committed files that are missing beside it"
			p.indexes[h.Repository] = index{}
		}
		p.add("create", what, func() error { return p.remake(ctx, h, pack, !hasWorkTree) })
		if h.Head.Name != "" && h.Head.ID != "" && !slices.Contains(refs, h.Head) {
			refs = append(refs, h.Head)
		}
	}
	p.planRefs(ctx, h, refs, listed)
	return isGone && hasWorkTree
}

// planRefs gives each commit a name again. listed has a line for each ref that exists.
func (p *Plan) planRefs(ctx context.Context, h History, refs []Ref, listed string) {
	taken := map[Name]string{}
	for line := range strings.Lines(listed) {
		name, id, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		taken[Name(name)] = id
	}
	stashes, _ := inGitFolder(ctx, h.GitFolder, "", "rev-list", "--walk-reflogs", "refs/stash", "--") // it fails if there is none
	unpack := sync.OnceValue(func() error { return unpack(ctx, h, p.contents[h.Pack]) })
	slices.SortStableFunc(refs, func(a, b Ref) int { return stashNumber(b) - stashNumber(a) }) // the oldest goes in first
	for _, ref := range refs {
		if stashNumber(ref) >= 0 {
			if !strings.Contains(stashes, ref.ID) {
				what := fmt.Sprintf("%s of %s, on top of the stash list", ref.Name, h.Repository)
				p.add("stash", what, func() error { return pushStash(ctx, h.GitFolder, ref.ID, unpack) })
			}
			continue
		}
		name := p.nameFor(ref, taken)
		if taken[name] == ref.ID {
			continue
		}
		taken[name] = ref.ID
		verb := "ref"
		short, isBranch := strings.CutPrefix(string(name), "refs/heads/")
		if isBranch {
			verb = "branch"
		}
		p.add(verb, fmt.Sprintf("%s at %.12s, in %s", Name(short), ref.ID, h.Repository), func() error {
			if err := unpack(); err != nil {
				return err
			}
			_, err := inGitFolder(ctx, h.GitFolder, "", "update-ref", "--no-deref", string(name), ref.ID, "") // only if there is none
			return err
		})
	}
}

// stashNumber returns 1 for stash@{1}, and -1 for a ref that is no stash.
func stashNumber(ref Ref) (number int) {
	if _, err := fmt.Sscanf(string(ref.Name), "stash@{%d}", &number); err != nil {
		return -1
	}
	return number
}

// nameFor returns a name that is free, or holds the commit already. A remote's
// branch comes back as one of ours, since the next fetch would undo it.
func (p *Plan) nameFor(ref Ref, taken map[Name]string) Name {
	fits := func(name Name) bool {
		for other, id := range taken {
			nested := strings.HasPrefix(string(other), string(name)+"/") || strings.HasPrefix(string(name), string(other)+"/")
			if nested || other == name && id != ref.ID {
				return false
			}
		}
		return true
	}
	short, isRef := strings.CutPrefix(string(ref.Name), "refs/")
	short, isRemote := strings.CutPrefix(short, "remotes/")
	if isRef && !isRemote && fits(ref.Name) {
		return ref.Name
	}
	short = strings.TrimPrefix(short, "heads/")
	if !isRef {
		short = "detached"
	}
	name := Name(fmt.Sprintf("refs/heads/restored-%s/%s", p.Copy.ID, short))
	for n := 2; !fits(name); n++ {
		name = Name(fmt.Sprintf("refs/heads/restored-%s-%d/%s", p.Copy.ID, n, short))
	}
	return name
}

// unpack adds the pack to the repository, and checks that the commits are whole with it.
func unpack(ctx context.Context, h History, pack []byte) error {
	if _, err := inGitFolder(ctx, h.GitFolder, string(pack), "index-pack", "--stdin"); err != nil {
		return err
	}
	var tips strings.Builder
	for _, ref := range h.Refs {
		tips.WriteString(ref.ID + "\n")
	}
	if _, err := inGitFolder(ctx, h.GitFolder, tips.String(), "rev-list", "--objects", "--quiet", "--stdin", "--not", "--all"); err != nil {
		return errors.New("the repository no longer has the commits that these build on; fetch them, and run this again")
	}
	return nil
}

func pushStash(ctx context.Context, gitFolder Name, id string, unpack func() error) error {
	if err := unpack(); err != nil {
		return err
	}
	described, err := inGitFolder(ctx, gitFolder, "", "rev-list", "-1", "--format=%s", id, "--")
	if err != nil {
		return err
	}
	_, subject, _ := strings.Cut(described, "\n")
	_, err = inGitFolder(ctx, gitFolder, "", "update-ref", "--create-reflog", "-m", cmp.Or(subject, "restored"), "refs/stash", id)
	return err
}

// remake makes a deleted repository again, with its HEAD and an index of that commit.
func (p *Plan) remake(ctx context.Context, h History, pack []byte, bare bool) error {
	if err := checkFolder(h.GitFolder, p.Copy.Folders); err != nil {
		return err
	}
	objectFormat := "--object-format=sha1"
	if len(h.Head.ID) == 64 {
		objectFormat = "--object-format=sha256"
	}
	if _, err := inGitFolder(ctx, h.GitFolder, "", "init", "--quiet", "--bare", "--template=", objectFormat); err != nil {
		return err
	}
	if h.Shallow != "" {
		if err := writeFile(File{Path: h.GitFolder + "/shallow", Mode: 0o644}, []byte(h.Shallow), nil); err != nil {
			return err
		}
	}
	if err := unpack(ctx, h, pack); err != nil {
		return err
	}
	commands := [][]string{{"config", "core.bare", strconv.FormatBool(bare)}, {"symbolic-ref", "HEAD", string(h.Head.Name)}}
	if h.Head.Name == "" {
		commands[1] = []string{"update-ref", "--no-deref", "HEAD", h.Head.ID}
	}
	if h.Head.ID != "" && !bare {
		commands = append(commands, []string{"read-tree", h.Head.ID})
	}
	for _, command := range commands {
		if _, err := inGitFolder(ctx, h.GitFolder, "", command...); err != nil {
			return err
		}
	}
	return nil
}

// checkOutMissing writes the files of the index that are not on the disk. git overwrites none, and writes through no link.
func checkOutMissing(ctx context.Context, top Name) error {
	r, err := openWorkTree(ctx, top)
	if err != nil {
		return err
	}
	missing, err := r.Output(ctx, "", "ls-files", "--deleted", "-z")
	if err == nil {
		_, err = r.Output(ctx, missing, "checkout-index", "-z", "--stdin")
	}
	if err != nil {
		return fmt.Errorf("%s: not all committed files could be written; git status there lists them", top)
	}
	return nil
}

func openWorkTree(ctx context.Context, top Name) (git.Runner, error) {
	if err := checkFolder(top, nil); err != nil {
		return git.Runner{}, err
	}
	if info, err := os.Lstat(string(top) + "/.git"); err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return git.Runner{}, fmt.Errorf("%s is no longer a repository", top)
	}
	return git.Open(ctx, string(top))
}

// An index holds a repository's entries, by their absolute paths.
type index map[Name]loss.Staged

// readIndex returns nil if the repository is gone.
func readIndex(ctx context.Context, top Name) index {
	r, err := openWorkTree(ctx, top)
	if err != nil {
		return nil
	}
	listed, err := r.Output(ctx, "", "ls-files", "--stage", "-z")
	if err != nil {
		return nil
	}
	entries := index{}
	for _, record := range git.Split(listed) {
		facts, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(facts)
		entries[top+"/"+Name(name)] = loss.Staged{Repository: string(top), Mode: fields[0], Blob: fields[1]}
	}
	return entries
}

// planStaged puts content back in its index or, if the repository is gone, beside its file.
func (p *Plan) planStaged(ctx context.Context, file File) {
	entries, isRead := p.indexes[file.Index]
	if !isRead {
		entries = readIndex(ctx, file.Index)
		p.indexes[file.Index] = entries
	}
	if entries == nil {
		p.planFile(File{Path: file.Path + ".staged", Content: file.Content, Mode: file.Mode, Link: file.Link})
		return
	}
	content, whole := p.content(file.Content, file.Path)
	if !whole {
		return
	}
	mode := fmt.Sprintf("100%03o", uint32(file.Mode))
	if file.Link {
		mode = linkMode
	}
	if present, isStaged := entries[file.Path]; isStaged {
		blob, _ := oneLine(ctx, git.Runner{Directory: string(file.Index)}, string(content), "hash-object", "--no-filters", "--stdin") // with none, it counts as different
		if present.Blob == blob && present.Mode == mode {
			return
		}
		p.overwritten = append(p.overwritten, loss.File{Path: string(file.Path), Staged: &present})
	}
	p.add("stage", file.Path.String(), func() error {
		r, err := openWorkTree(ctx, file.Index)
		if err != nil {
			return err
		}
		blob, err := oneLine(ctx, r, string(content), "hash-object", "-w", "--no-filters", "--stdin")
		if err == nil {
			_, err = r.Output(ctx, "", "update-index", "--add", "--cacheinfo", mode, blob, strings.TrimPrefix(string(file.Path), string(file.Index)+"/"))
		}
		return err
	})
}
