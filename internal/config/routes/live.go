package routes

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/safefile"
)

// clockGrain is the coarsest step of a file system's clock. Two changes within it may share a stamp.
const clockGrain = 2 * time.Second

// Live follows the file as it is edited. One that goes wrong, is emptied or
// vanishes leaves the last good one in force, so that no accident widens who may answer.
type Live struct {
	dataDir string
	choices Choices

	mu      sync.Mutex
	good    File
	digest  string // of what good says
	data    []byte // what was last parsed
	wrong   error  // why data is not in force
	settled stamp  // data's, once no later change can share it
}

// A stamp changes whenever a file's content, mode or owner does. The zero stamp is unknown.
type stamp struct {
	absent  bool
	inode   uint64
	changed unix.Timespec
}

// Follow reads the file of a data directory, which must be good or absent.
func Follow(dataDir string, choices Choices) (*Live, error) {
	l := &Live{dataDir: dataDir, choices: choices}
	_, err := l.Current()
	return l, err
}

// Current returns the file that is in force. An error says why that is not the one on disk.
func (l *Live) Current() (File, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.stamp()
	if now != (stamp{}) && now == l.settled {
		return l.good, l.wrong
	}
	data, err := safefile.ReadOptional(l.dataDir, fileName)
	if err != nil {
		return l.good, err
	}
	l.settled = now
	if !bytes.Equal(data, l.data) {
		l.data = data
		l.wrong = l.adopt(data)
	}
	return l.good, l.wrong
}

func (l *Live) adopt(data []byte) error {
	file, err := Parse(data, l.choices)
	if err != nil {
		return inFile(l.dataDir, err)
	}
	if len(file.Rules) == 0 && len(l.good.Rules) > 0 {
		return fmt.Errorf("%s is gone or holds no route; put it back or, to do without routes, delete it and restart the daemon", Path(l.dataDir))
	}
	l.good = file
	l.digest = file.digest()
	return nil
}

// Digest stands for who must approve what in the file that is in force. Comments and layout do not change it.
func (l *Live) Digest() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.digest
}

func (f File) digest() string {
	if len(f.Rules) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, r := range f.Rules {
		_, _ = fmt.Fprintf(sum, "%q %q %q %q %d %d %d %d\n", r.Hosts, r.Directories, r.Providers, r.Risk, r.Approvers, r.Approvals, r.Chat, r.Topic) // a hash takes any write
	}
	return string(sum.Sum(nil))
}

// stamp is unknown for a file that has only just changed.
func (l *Live) stamp() stamp {
	var info unix.Stat_t
	err := unix.Lstat(Path(l.dataDir), &info)
	if errors.Is(err, unix.ENOENT) {
		return stamp{absent: true}
	}
	if err != nil || time.Since(time.Unix(info.Ctim.Unix())) < clockGrain {
		return stamp{}
	}
	return stamp{inode: info.Ino, changed: info.Ctim}
}
