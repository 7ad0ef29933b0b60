package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// checkAgain is how long the result of a check stands while no file is seen to change.
const checkAgain = time.Hour

// A check is one walk along the whole chain, in the background.
type check struct {
	of    string // the stamps of the files that it read
	began time.Time
	done  chan struct{}
	fault string // set before done is closed
}

// A stamp changes whenever a file does.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

func stampOf(file *os.File) stamp {
	var info unix.Stat_t
	_ = unix.Fstat(int(file.Fd()), &info) // a failure leaves a stamp that differs
	return stamp{inode: info.Ino, size: info.Size, changed: info.Ctim}
}

func stampAt(path string) stamp {
	var info unix.Stat_t
	_ = unix.Lstat(path, &info) // likewise
	return stamp{inode: info.Ino, size: info.Size, changed: info.Ctim}
}

func (f *files) stamps() [2]stamp { return [2]stamp{stampOf(f.active), stampOf(f.head)} }

// ChainFault returns the first sign of tampering that the latest check found. Our own appends need no new
// check. Any other change starts one, for which it waits only so long; finished says whether that was enough.
func (l *Ledger) ChainFault(patience time.Duration) (fault string, finished bool) {
	latest, earlier := l.startCheck()
	if latest == nil {
		return "", true // Health says why the files cannot be opened
	}
	select {
	case <-latest.done:
		return latest.fault, true
	case <-time.After(patience):
		return earlier, false
	}
}

func (l *Ledger) startCheck() (latest *check, earlierFault string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.check != nil {
		select {
		case <-l.check.done:
			l.chainFault = l.check.fault
		default:
			return l.check, l.chainFault
		}
	}
	_ = l.locked(l.checkIfChanged) // with the files out of reach, the last result stands
	return l.check, l.chainFault
}

func (l *Ledger) checkIfChanged() error {
	segments, err := listSegments(l.files.dir)
	if err != nil {
		return err
	}
	of := fmt.Append(nil, l.intrusions, stampAt(filepath.Join(l.dataDir, "audit.names")))
	for _, s := range segments {
		of = fmt.Append(of, stampAt(l.files.dir.Path(s.name())))
	}
	if l.check != nil && l.check.of == string(of) && time.Since(l.check.began) < checkAgain {
		return nil
	}
	stored, err := tail(l.files.head)
	if err != nil {
		return err
	}
	reader, err := openAll(l.files.dir)
	if err != nil {
		return err
	}
	started := &check{of: string(of), began: time.Now(), done: make(chan struct{})}
	l.check = started
	go func() {
		defer close(started.done)
		defer reader.Close()
		found, err := verify(reader, stored, l.dataDir, func(Position, []byte, bool) {})
		started.fault = found.Fault
		if err != nil {
			started.fault = err.Error()
		}
	}()
	return nil
}
