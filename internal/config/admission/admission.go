// Package admission keeps a hub's record of which machines have joined it, and which it turns away.
package admission

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/safefile"
)

// droppedName is the hub's file of the machines that it turns away, a name on each line.
const droppedName = "dropped-hosts"

// ErrDropped is what a dropped machine is told.
var ErrDropped = errors.New("the hub has dropped this machine; to let it back in, run approvalbot hosts admit NAME there")

// Dropped returns the names of the machines that the hub turns away, sorted.
func Dropped(dataDir string) ([]string, error) {
	data, err := safefile.ReadOptional(dataDir, droppedName)
	if err != nil {
		return nil, err
	}
	names := strings.Fields(strings.Join(safefile.Lines(data), "\n"))
	slices.Sort(names)
	return slices.Compact(names), nil
}

// SetDropped replaces the names that Dropped returns.
func SetDropped(dataDir string, names []string) error {
	return safefile.WriteFile(dataDir, droppedName, []byte(strings.Join(names, "\n")+"\n"))
}

// Check fails if a machine is dropped, or if that cannot be told. Its error is fit for that machine.
func Check(dataDir, host string) error {
	dropped, err := Dropped(dataDir)
	if err != nil {
		return errors.New("the hub cannot read its list of dropped machines; run approvalbot hosts there")
	}
	if slices.Contains(dropped, host) {
		return ErrDropped
	}
	return nil
}

// HasJoined reports whether a machine has ever had a link, which leaves the file of its first slot.
func HasJoined(dataDir, host string) bool {
	if strings.Contains(host, "/") {
		return false
	}
	_, err := os.Lstat(filepath.Join(dataDir, SlotsDirectory, SlotName(host, 0)))
	return err == nil
}

// SlotsDirectory holds the files that relays lock, one for each link.
const SlotsDirectory = "relays"

// SlotName names one of a machine's files there.
func SlotName(host string, slot int) string { return fmt.Sprintf("%s.%d.lock", host, slot) }
