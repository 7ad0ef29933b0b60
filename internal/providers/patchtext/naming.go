package patchtext

import (
	"path"
	"strings"
	"unicode"
)

// A Naming returns the file that an agent would change, given all that follows a header's colon.
// Agents differ in this, and what is shown and judged must be the file that is changed.
type Naming func(written string) string

var dropsControls = strings.NewReplacer("\t", "", "\r", "")

// OfApplyPatch is the naming of Codex's apply_patch. It drops tabs and carriage returns
// wherever they stand, and ".." undoes the name before it, even a link's.
func OfApplyPatch(directory string) Naming {
	return func(written string) string {
		name := strings.TrimPrefix(strings.TrimRightFunc(written, unicode.IsSpace), " ")
		bare := dropsControls.Replace(name)
		switch {
		case bare == name && !strings.Contains(name, ".."):
			return name
		case path.IsAbs(name):
			return path.Clean(bare)
		}
		return path.Join(directory, "./"+bare) // a slash after a dropped tab does not make it absolute
	}
}

// OfOpenCode is the naming of OpenCode. It trims as JavaScript does, and ".." undoes the name
// before it, even a link's. A name that absolute cannot place, such as one under an unknown home, is not cleaned.
func OfOpenCode(absolute func(name string) string) Naming {
	return func(written string) string {
		name := strings.TrimFunc(written, isJavaScriptSpace)
		if name == "" {
			return ""
		}
		file := absolute(name)
		if !path.IsAbs(file) {
			return file
		}
		return path.Clean(file)
	}
}

func isJavaScriptSpace(r rune) bool { return isBlank(r) && r != '\u0085' }

// isBlank is true of what any agent trims.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }
