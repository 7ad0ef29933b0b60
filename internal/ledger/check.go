package ledger

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/ledger/names"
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

// The assurances, from the best to the worst.
const (
	Checked   Assurance = iota
	Unchecked           // no check has ended since the start or since audit.names changed, or the files are out of reach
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

func (l *Ledger) stampsOfSegments() (map[segment]stamp, error) {
	segments, err := listSegments(l.files.dir)
	stamps := map[segment]stamp{}
	for _, s := range segments {
		stamps[s] = l.stampOfSegment(s)
	}
	return stamps, err
}

func (l *Ledger) stampOfNames() stamp { return stampAt(filepath.Join(l.dataDir, names.FileName)) }

// Chain says what is known of the chain. Our own appends need no new check.
// Any other change starts one, for which it waits only so long.
func (l *Ledger) Chain(patience time.Duration) ChainState {
	timeUp := time.After(patience)
	for {
		state, running := l.chainState()
		if running == nil && state.Assurance == Checked {
			return state
		}
		select {
		case <-running:
		case <-timeUp:
			return state
		}
	}
}

// chainState starts a check if one is due. While one runs, it also returns a channel that closes at its end.
func (l *Ledger) chainState() (state ChainState, running <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.locked(l.checkIfChanged) // after a failure, the assurance still says how far the last check holds
	assurance := l.assurance()
	switch {
	case l.check == nil:
		return ChainState{Assurance: assurance}, nil
	case l.check.finished():
		return ChainState{Fault: l.check.fault, Assurance: assurance}, nil
	}
	return ChainState{Fault: l.chainFault, Assurance: max(l.check.meanwhile, assurance)}, l.check.done
}

// assurance compares the files with what they were when the latest check began.
// It needs no lock on them, so a program that holds the lock hides no change.
func (l *Ledger) assurance() Assurance {
	if l.check == nil || l.files == nil {
		return Unchecked
	}
	sealed, err := l.stampsOfSegments()
	switch {
	case err != nil:
		return Unchecked
	case l.check.intrusions != l.intrusions, l.files.stamps() != l.left, !maps.Equal(sealed, l.sealed):
		return Doubted
	case l.check.names != l.stampOfNames():
		return Unchecked
	}
	return Checked
}

func (l *Ledger) checkIfChanged() error {
	if l.check != nil {
		if !l.check.finished() {
			return nil
		}
		l.chainFault = l.check.fault
	}
	meanwhile := l.assurance()
	if meanwhile == Checked && time.Since(l.check.began) < checkAgain {
		return nil
	}
	sealed, err := l.stampsOfSegments()
	if err != nil {
		return err
	}
	stored, err := tail(l.files.head)
	if err != nil {
		return err
	}
	started := &check{intrusions: l.intrusions, names: l.stampOfNames(), meanwhile: meanwhile, began: time.Now(), done: make(chan struct{})}
	l.check = started
	l.sealed = sealed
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
