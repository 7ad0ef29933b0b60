package ledger_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

func open(t testing.TB, dataDir string, o ledger.Options) *ledger.Ledger {
	l := ledger.New(dataDir, Must(ledger.EnsureKey(dataDir)), o)
	t.Cleanup(l.Close)
	return l
}

func active(dataDir string) string {
	return filepath.Join(ledger.Directory(dataDir), "approval-audit.jsonl")
}

func lines(dataDir string) []string {
	return strings.Split(strings.TrimSuffix(string(Must(os.ReadFile(active(dataDir)))), "\n"), "\n")
}

func TestUnsafePathsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(file, spare string) error{
		"put the file itself there": func(file, spare string) error { Check(os.Rename(file, spare)); return os.Symlink(spare, file) },
		"use the real path": func(file, spare string) error {
			Check(os.Rename(filepath.Dir(file), spare))
			return os.Symlink(spare, filepath.Dir(file))
		},
		"another hard link":  os.Link,
		"not a regular file": func(file, _ string) error { Check(os.Remove(file)); return syscall.Mkfifo(file, 0o600) },
		"chmod 600":          func(file, _ string) error { return os.Chmod(file, 0o640) },
		"chmod 700":          func(file, _ string) error { return os.Chmod(filepath.Dir(file), 0o750) },
		"chmod go-w":         func(_, spare string) error { return os.Chmod(filepath.Dir(spare), 0o777) },
		"another user":       func(file, _ string) error { return os.Chown(file, 12345, 12345) },
	} {
		t.Run(want, func(t *testing.T) {
			dir := TempDir(t)
			l := open(t, dir, ledger.Options{})
			Check(l.Append(AskedRow(1)))
			if err := spoil(active(dir), filepath.Join(dir, "spare")); err != nil {
				t.Skip("only root can plant this fault")
			}
			Contains(t, fmt.Sprint(l.Append(AskedRow(2))), want)
			_, err := ledger.Open(ledger.Directory(dir))
			Contains(t, fmt.Sprint(err), want)
			Equal(t, "owed rows", l.Health().Owed, 1)
		})
	}
}

func TestEachRowIsWrittenOnce(t *testing.T) {
	dir := TempDir(t)
	l := open(t, dir, ledger.Options{})
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			row := AskedRow(i % 10)
			Check(l.Append(row))
			Check(l.Append(row.Answer(ledger.Shutdown, time.Now(), time.Time{})))
		})
	}
	writers.Wait()
	Equal(t, "rows", len(lines(dir)), 20)
}

func TestOldLinesAreKeptWhateverTheyHold(t *testing.T) {
	dir := TempDir(t)
	old := []byte("not json\r\n\n\xff\xfe\n{\"event\":\"ask")
	Check(os.Mkdir(ledger.Directory(dir), 0o700))
	Check(os.WriteFile(active(dir), old, 0o600))
	Check(open(t, dir, ledger.Options{}).Append(AskedRow(1)))
	added, kept := bytes.CutPrefix(Must(os.ReadFile(active(dir))), old)
	Equal(t, "old lines kept", kept, true)
	Equal(t, "the new row has its own line", bytes.HasPrefix(added, []byte("\n{")), true)
}

func TestLongRowIsDroppedNotCut(t *testing.T) {
	dir := TempDir(t)
	l := open(t, dir, ledger.Options{})
	long := AskedRow(1)
	long.Action = strings.Repeat("a", ledger.MaxRow)
	Contains(t, fmt.Sprint(l.Append(long)), "dropped")
	Check(l.Append(AskedRow(2)))
	Equal(t, "rows", len(lines(dir)), 1)
}

// ccc-node replaces the whole file on each write, under the same lock.
func TestAppendFollowsAReplacedFile(t *testing.T) {
	dir := TempDir(t)
	l := open(t, dir, ledger.Options{})
	Check(l.Append(AskedRow(1)))
	Check(os.WriteFile(active(dir)+".new", Must(os.ReadFile(active(dir))), 0o600))
	Check(os.Rename(active(dir)+".new", active(dir)))
	Check(l.Append(AskedRow(2)))
	Equal(t, "rows", len(lines(dir)), 2)
}

func TestAppendRespectsTheSharedLock(t *testing.T) {
	dir := TempDir(t)
	l := open(t, dir, ledger.Options{})
	Check(l.Append(AskedRow(1)))
	release := HoldLedgerLock(dir)
	Contains(t, fmt.Sprint(l.Append(AskedRow(2))), "locked by another process")
	release()
	Check(l.Append(AskedRow(3)))
	Equal(t, "rows", len(lines(dir)), 3)
	Contains(t, lines(dir)[1], AskedRow(2).ApprovalRef)
}
