package ledger

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/safefile"
)

// files are the open files of a ledger that is being written.
type files struct {
	dir                *safefile.Dir
	lock, active, head *os.File

	lockID, activeID, headID unix.Stat_t // as we left them
}

// acquire takes the lock that readers and writers share.
func acquire(lock *os.File, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if !errors.Is(err, unix.EWOULDBLOCK) {
			return err
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("%s is %w; stop the program that holds it", lock.Name(), safefile.ErrLocked)
		}
		time.Sleep(pause)
	}
}

func release(lock *os.File) { _ = unix.Flock(int(lock.Fd()), unix.LOCK_UN) }

// openFiles returns the files with the lock held. The ledger is opened only
// after locking, because other writers replace it.
func openFiles(dataDir string) (f *files, err error) {
	dir, err := safefile.Open(Directory(dataDir), safefile.Options{Create: true, Strict: true})
	if err != nil {
		return nil, err
	}
	opened := &files{dir: dir}
	defer func() {
		if err != nil {
			opened.close()
		}
	}()
	if opened.lock, err = dir.File(lockName, os.O_RDWR|os.O_CREATE); err != nil {
		return nil, err
	}
	if err = acquire(opened.lock, 0); err != nil {
		return nil, err
	}
	if err = opened.openActive(); err != nil {
		return nil, err
	}
	data, err := safefile.Open(dataDir, safefile.Options{})
	if err != nil {
		return nil, err
	}
	defer data.Close()
	if opened.head, err = data.File(headName, os.O_RDWR|os.O_CREATE); err != nil {
		return nil, err
	}
	return opened, errors.Join(unix.Fstat(int(opened.lock.Fd()), &opened.lockID), data.Sync())
}

func (f *files) openActive() error {
	active, err := f.dir.File(activeName, os.O_RDWR|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	_ = f.active.Close() // nil at first; every write to it was synced
	f.active = active
	return errors.Join(unix.Fstat(int(active.Fd()), &f.activeID), f.dir.Sync())
}

// unchanged reports whether the paths still lead to the open files, as safe as
// they were and with nothing added by anyone else.
func (f *files) unchanged() bool {
	return sameFile(f.lock, &f.lockID) &&
		sameFile(f.active, &f.activeID) &&
		sameFile(f.head, &f.headID) &&
		stillSafe(f.dir)
}

// stillSafe does not give up an open directory for want of a descriptor to check it with.
func stillSafe(dir *safefile.Dir) bool {
	err := dir.Recheck()
	return err == nil || errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE)
}

func sameFile(file *os.File, was *unix.Stat_t) bool {
	var now unix.Stat_t
	if unix.Lstat(file.Name(), &now) != nil {
		return false
	}
	sameInode := now.Dev == was.Dev && now.Ino == was.Ino
	asSafe := now.Mode == was.Mode && now.Uid == was.Uid && now.Nlink == 1
	return sameInode && asSafe && now.Size == was.Size
}

func (f *files) close() {
	for _, file := range []*os.File{f.head, f.active, f.lock} {
		_ = file.Close()
	}
	f.dir.Close()
}

// tail returns the end of a file: enough for a few rows.
func tail(f *os.File) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	end := make([]byte, min(info.Size(), 4*MaxRow))
	_, err = f.ReadAt(end, info.Size()-int64(len(end)))
	return end, err
}
