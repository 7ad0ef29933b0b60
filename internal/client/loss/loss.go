// Package loss measures what a request would destroy: the files whose content would afterwards
// be in no file, commit, stash or index entry, and the commits that no branch, tag, stash or
// remote-tracking branch would reach. It writes nothing. What it cannot measure is not known.
package loss

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
)

// A Loss is all that a request would destroy. It stays on the agent's machine; its Summary travels.
type Loss struct {
	Root    string // the project's; empty if there is none
	Deletes bool   // some part deletes, discards or overwrites. If none does, the fields below are empty.

	Files     []File // sorted by path
	Histories []History

	Unknown []project.Why // why more may be lost than is listed
	AtMost  bool          // less may be lost than is listed
	Shreds  bool          // a part is meant to leave no trace, so nothing may be copied

	Blind    bool // a part that is meant to delete, or a failure, is among the causes of Unknown
	Rewrites bool // a push is forced, or deletes a remote branch
}

// A File is a regular file or a link whose content would be lost.
type File struct {
	Path   string // absolute, with no link in its folder
	Size   int64
	Named  bool    // the request names this very file, with no glob
	OnDisk bool    // what is at Path now would be lost
	Staged *Staged // set if what the index holds for it would be lost, and differs from that
}

// Staged is a file's content in an index.
type Staged struct {
	Repository string // the top of its work tree
	Mode       string // as git has it, such as 100644
	Blob       string
}

// A History is the commits that one repository would lose.
type History struct {
	Repository string   // the top of its work tree
	Deleted    bool     // the repository itself would be gone
	Refs       []Ref    // that hold the commits now
	Commits    []string // their ids
	Kept       []string // the tips that would remain, whose commits are no loss
}

// A Ref is a name for commits that would be lost.
type Ref struct {
	Name  string // in full, as refs/heads/main or refs/remotes/origin/main; or HEAD, or stash@{1}
	ID    string
	Named bool // the request deletes this very branch or stash by its name
}

// IsExact reports whether l lists all that would be lost, and nothing else.
func (l Loss) IsExact() bool { return len(l.Unknown) == 0 && !l.AtMost }

// Counts reports whether l lists any file or commit.
func (l Loss) Counts() bool { return len(l.Files)+len(l.Histories) > 0 }

// Names returns the lost files' paths, from the root for those that lie under it.
func (l Loss) Names() []string {
	names := make([]string, len(l.Files))
	for i, file := range l.Files {
		names[i] = file.Path
		if project.Within(file.Path, l.Root) {
			names[i] = strings.TrimPrefix(file.Path, l.Root+"/")
		}
	}
	return names
}

// Commits returns the ids of the lost commits.
func (l Loss) Commits() (ids []string) {
	for _, history := range l.Histories {
		ids = append(ids, history.Commits...)
	}
	return ids
}

// Exceeds reports whether l holds a file, a commit or a doubt that earlier did not.
func (l Loss) Exceeds(earlier Loss) bool {
	return l.Deletes && !earlier.Deletes ||
		hasMore(l.Unknown, earlier.Unknown) || hasMore(l.Names(), earlier.Names()) || hasMore(l.Commits(), earlier.Commits())
}

func hasMore[T comparable](list, earlier []T) bool {
	seen := setOf(earlier)
	return slices.ContainsFunc(list, func(item T) bool { return !seen[item] })
}

// Summary returns what a card says of l, which is nil if nothing is deleted. It claims no copy.
func (l Loss) Summary() *project.Loss {
	if !l.Deletes {
		return nil
	}
	summary := &project.Loss{Files: len(l.Files), Commits: len(l.Commits()), Unknown: l.Unknown, AtMost: l.AtMost}
	summary.Names = l.Names()[:min(len(l.Files), project.MaxLossNames)]
	for _, file := range l.Files {
		summary.Bytes += file.Size
	}
	for _, history := range l.Histories {
		for _, ref := range history.Refs {
			summary.Refs = append(summary.Refs, shortName(ref.Name))
		}
	}
	summary.Refs = summary.Refs[:min(len(summary.Refs), project.MaxLossNames)]
	return summary
}

func shortName(ref string) string {
	for _, prefix := range []string{"refs/heads/", "refs/remotes/", "refs/"} {
		if short, ok := strings.CutPrefix(ref, prefix); ok {
			return short
		}
	}
	return ref
}
