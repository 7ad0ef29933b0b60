package journal

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"approvalbot/internal/safefile"
)

const (
	spareDescriptors = 6 // enough to open the ledger, or to rotate it
	spareName        = "audit.spare"
	spareBytes       = 256 << 10
)

// A reserve holds descriptors and disk space, and gives them up when a row needs
// them. The journal's lock guards it.
type reserve struct {
	dataDir     string
	descriptors []*os.File
}

// lendDescriptors runs do, and once more with the spare descriptors free if it found none.
func (r *reserve) lendDescriptors(do func() error) error {
	err := do()
	if !errors.Is(err, syscall.EMFILE) && !errors.Is(err, syscall.ENFILE) {
		return err
	}
	r.releaseDescriptors()
	defer r.holdDescriptors()
	return do()
}

// lend is lendDescriptors, and also frees the spare space if the disk is full.
func (r *reserve) lend(do func() error) error {
	err := r.lendDescriptors(do)
	if isFull(err) && os.Remove(r.sparePath()) == nil {
		return r.lendDescriptors(do)
	}
	return err
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

// isLow reports whether the disk has less room than the spare file takes, or none for another file.
func (r *reserve) isLow() bool {
	var disk syscall.Statfs_t
	if syscall.Statfs(r.dataDir, &disk) != nil || disk.Blocks == 0 { // not known until a write fails
		return false
	}
	return disk.Bavail*uint64(disk.Bsize) < spareBytes || disk.Files > 0 && disk.Ffree == 0
}

// holdDescriptors takes as many of the spare descriptors as it can get.
func (r *reserve) holdDescriptors() {
	for len(r.descriptors) < spareDescriptors {
		f, err := os.Open(os.DevNull)
		if err != nil {
			return
		}
		r.descriptors = append(r.descriptors, f)
	}
}

func (r *reserve) releaseDescriptors() {
	for _, f := range r.descriptors {
		_ = f.Close()
	}
	r.descriptors = nil
}

func (r *reserve) sparePath() string { return filepath.Join(r.dataDir, spareName) }

// holdSpace makes the spare file, if it is missing and there is room.
func (r *reserve) holdSpace() error {
	if info, err := os.Lstat(r.sparePath()); err == nil && info.Size() == spareBytes {
		return nil
	}
	filler := make([]byte, spareBytes)
	_, _ = rand.Read(filler) // never fails; zeros would take no room on a disk that compresses
	dir, err := safefile.Open(r.dataDir, safefile.Options{})
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Write(spareName, filler)
}
