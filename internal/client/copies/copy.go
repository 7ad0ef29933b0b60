// Package copies keeps what a request would destroy, on the agent's machine, and puts it back.
// A copy is whole or does not exist: its record is written last, and in one step.
// docs/restore.md describes the stored format, which every later release must open.
package copies

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"approvalbot/internal/inspect/glyph"
)

// format is the version of the stored format.
const format = 1

// A Copy is the record of one loss. It names its contents by their SHA-256.
type Copy struct {
	Format int       `json:"format"`
	ID     string    `json:"id"`
	Root   Name      `json:"root"` // of the project; empty if there was none
	Made   time.Time `json:"made"`
	Until  time.Time `json:"until"`

	Denied bool `json:"denied,omitzero"` // its call never ran
	Undo   bool `json:"undo,omitzero"`   // it holds what a restore overwrote
	Shared bool `json:"shared,omitzero"` // more than one request relies on it

	Files     []File               `json:"files,omitzero"`
	Folders   map[Name]fs.FileMode `json:"folders,omitzero"` // the permissions of those above the files
	Histories []History            `json:"histories,omitzero"`
}

// A File is what was at a path, on the disk or in an index.
type File struct {
	Path    Name        `json:"path"`
	Content string      `json:"content"`
	Mode    fs.FileMode `json:"mode,omitzero"`  // on the disk: its permissions
	Link    bool        `json:"link,omitzero"`  // its content is a link's target
	Index   Name        `json:"index,omitzero"` // the top of the work tree in which it was staged
}

// A History is the lost commits of one repository.
type History struct {
	Repository Name   `json:"repository"`
	GitFolder  Name   `json:"git_folder"` // it outlasts a linked work tree
	Pack       string `json:"pack"`
	Commits    int    `json:"commits"`
	Refs       []Ref  `json:"refs"`

	// These are set if the repository itself was to be deleted. Its pack then stands alone.
	Deleted bool   `json:"deleted,omitzero"`
	Head    Ref    `json:"head,omitzero"`
	Shallow string `json:"shallow,omitzero"` // git's list of the commits whose parents were never fetched
}

// A Ref is a name that held a commit: a ref in full, HEAD, or a stash such as stash@{1}.
type Ref struct {
	Name Name   `json:"name"`
	ID   string `json:"id"`
}

// A Name is a path or a ref. It is stored with percent escapes, since it need not be UTF-8.
type Name string

// MarshalText escapes n.
func (n Name) MarshalText() ([]byte, error) {
	return []byte(strings.ReplaceAll(url.PathEscape(string(n)), "%2F", "/")), nil
}

// UnmarshalText undoes MarshalText.
func (n *Name) UnmarshalText(text []byte) error {
	plain, err := url.PathUnescape(string(text))
	*n = Name(plain)
	return err
}

// String returns n as text that a terminal only prints.
func (n Name) String() string {
	text := string(n)
	isUnprintable := func(r rune) bool { return !strconv.IsPrint(r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isUnprintable) || glyph.AnyHidden(text) {
		return strconv.QuoteToASCII(text)
	}
	return text
}

func sumOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// sums returns the names of the contents that c needs.
func (c Copy) sums() (sums []string) {
	for _, file := range c.Files {
		sums = append(sums, file.Content)
	}
	for _, history := range c.Histories {
		sums = append(sums, history.Pack)
	}
	return sums
}

// holdsSame reports whether restoring either copy would do the same.
func (c Copy) holdsSame(other Copy) bool {
	sameHistory := func(a, b History) bool {
		return a.Repository == b.Repository && a.Pack == b.Pack && a.Head == b.Head && slices.Equal(a.Refs, b.Refs)
	}
	return c.Root == other.Root && c.Undo == other.Undo &&
		slices.Equal(c.Files, other.Files) && slices.EqualFunc(c.Histories, other.Histories, sameHistory)
}

// absorb adds what only an earlier state of c holds. What is no longer at risk may be lost already.
func (c *Copy) absorb(earlier Copy) {
	type place struct{ path, index Name }
	held := map[place]bool{}
	for _, file := range c.Files {
		held[place{file.Path, file.Index}] = true
	}
	for _, file := range earlier.Files {
		if !held[place{file.Path, file.Index}] {
			c.Files = append(c.Files, file)
		}
	}
	for folder, mode := range earlier.Folders {
		if _, known := c.Folders[folder]; !known {
			c.Folders[folder] = mode
		}
	}
	// The commits at risk are among the earlier ones, so the earlier pack holds them all.
	added := slices.DeleteFunc(c.Histories, func(now History) bool {
		return slices.ContainsFunc(earlier.Histories, func(was History) bool {
			return was.Repository == now.Repository && was.Deleted == now.Deleted
		})
	})
	c.Histories = append(added, earlier.Histories...)
}
