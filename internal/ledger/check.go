package ledger

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// checkAgain is how long the result of a check stands while no file is seen to change.
const checkAgain = time.Hour

// A check is one walk along the whole chain, in the background.
type check struct {
	intrusions int       // that had been seen when it began
	names      stamp     // of audit.names
	meanwhile  Assurance // until it ends
	began      time.Time
	done       chan struct{}
	fault      string // set before done is closed
}

func (c *check) finished() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// A ChainState is what is known of the chain.
type ChainState struct {
	Fault     string // the first sign of tampering that the last finished check found
	Assurance Assurance
}

// An Assurance says whether the last finished check speaks for the files as they are.
type Assurance int

// The assurances.
const (
	Checked   Assurance = iota
	Unchecked           // no check has ended since the start, or since audit.names changed
	Doubted             // nor since another program changed a file
)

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

func (l *Ledger) stampOfSegment(s segment) stamp { return stampAt(l.files.dir.Path(s.name())) }

func (f *files) stamps() [2]stamp { return [2]stamp{stampOf(f.active), stampOf(f.head)} }

// Chain says what is known of the chain. Our own appends need no new check.
// Any other change starts one, for which it waits only so long.
func (l *Ledger) Chain(patience time.Duration) ChainState {
	latest, earlier := l.startCheck()
	if latest == nil {
		return ChainState{} // Health says why the files cannot be opened
	}
	select {
	case <-latest.done:
	case <-time.After(patience):
	}
	if latest.finished() {
		return ChainState{Fault: latest.fault}
	}
	return ChainState{Fault: earlier, Assurance: latest.meanwhile}
}

func (l *Ledger) startCheck() (latest *check, earlierFault string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.check != nil {
		if !l.check.finished() {
			return l.check, l.chainFault
		}
		l.chainFault = l.check.fault
	}
	_ = l.locked(l.checkIfChanged) // with the files out of reach, the last result stands
	return l.check, l.chainFault
}

// assurance judges the last check, given the stamp of audit.names.
func (l *Ledger) assurance(names stamp) Assurance {
	switch {
	case l.check == nil:
		return Unchecked
	case l.check.intrusions != l.intrusions:
		return Doubted
	case l.check.names != names:
		return Unchecked
	}
	return Checked
}

func (l *Ledger) checkIfChanged() error {
	segments, err := listSegments(l.files.dir)
	if err != nil {
		return err
	}
	sealed := map[segment]stamp{}
	for _, s := range segments {
		sealed[s] = l.stampOfSegment(s)
	}
	if !maps.Equal(sealed, l.sealed) {
		l.intrusions++
		l.sealed = sealed
	}
	names := stampAt(filepath.Join(l.dataDir, "audit.names"))
	meanwhile := l.assurance(names)
	if meanwhile == Checked && time.Since(l.check.began) < checkAgain {
		return nil
	}
	stored, err := tail(l.files.head)
	if err != nil {
		return err
	}
	started := &check{intrusions: l.intrusions, names: names, meanwhile: meanwhile, began: time.Now(), done: make(chan struct{})}
	l.check = started
	reader, err := openAll(l.files.dir)
	if err != nil {
		started.fault = err.Error() // a segment that cannot be read vouches for nothing
		started.began = time.Time{} // the next call tries again
		close(started.done)
		return nil
	}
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
