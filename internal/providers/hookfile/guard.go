package hookfile

import (
	"fmt"
	"slices"
)

const (
	guardEvent  = "PreToolUse"
	guardStatus = "approvalbot is checking this call; if it takes long, see Telegram"
	// refuseCall is the onFailure without which a call runs when its hook dies.
	refuseCall = "block"
)

// HasGuard reports whether the guard is among some entries, sound or not.
func (f File) HasGuard(entries Entries) bool { return entries[guardEvent].invocation(f.Agent).guards }

// Guarded reports whether the file has the guard, sound or not.
func (f File) Guarded() bool {
	entries, _ := f.Entries() // the agent cannot read them either
	return f.HasGuard(entries)
}

// checkAge fails for a version from before Since, which may not know the guard's entry.
func (f File) checkAge(versionText string) error {
	version, named := findVersion(versionText)
	if named && slices.Compare(version[:], f.Since[:]) < 0 {
		return fmt.Errorf("the guard needs %s %d.%d.%d or later; upgrade it", f.Title, f.Since[0], f.Since[1], f.Since[2])
	}
	return nil
}
