package journal_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	. "approvalbot/test/kit"
)

var allowed = ledger.Ending{Outcome: "allow-once", Decision: "allow", Reason: "owner_allow"}

// settle records the whole life of request n.
func settle(j *journal.Journal, n int) {
	id := fmt.Sprint("id", n)
	asked := AskedRow(n)
	j.Record(id, asked)
	j.Posted(id, journal.Place{Chat: 7, Message: n})
	j.Record(id, asked.Answer(allowed, time.Now(), time.Now()))
	j.Done(id)
}

// recorded checks the chain, and returns each row as its request's number and its reason.
func recorded(t *testing.T, dataDir string) string {
	t.Helper()
	numbers := map[string]int{}
	for n := range 10 {
		numbers[AskedRow(n).ApprovalRef] = n
	}
	var rows []string
	v := Must(ledger.Verify(ledger.Directory(dataDir), dataDir, func(_ ledger.Position, line []byte, _ bool) {
		var row ledger.Row
		Check(json.Unmarshal(line, &row))
		rows = append(rows, fmt.Sprint(numbers[row.ApprovalRef], row.Reason))
	}))
	Equal(t, "the chain's fault", v.Fault, "")
	return strings.Join(rows, " ")
}

func requestFiles(dataDir string) int {
	return len(Must(os.ReadDir(filepath.Join(dataDir, "open-requests"))))
}

// afterACrash returns a data directory that holds what dataDir holds at this moment.
func afterACrash(t *testing.T, dataDir string) string {
	copied := TempDir(t)
	for _, pattern := range []string{"audit.*", "*/*"} {
		for _, path := range Must(filepath.Glob(filepath.Join(dataDir, pattern))) {
			Write(filepath.Join(copied, Must(filepath.Rel(dataDir, path))), Read(path))
		}
	}
	return copied
}

func TestOwedRowsAreWrittenInOrderOnceTheLockIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := TempDir(t)
		j := start(t, dir)
		settle(j, 1)
		release := HoldLedgerLock(dir)
		began := time.Now()
		settle(j, 3)
		settle(j, 2)
		Equal(t, "time spent waiting", time.Since(began), 0)
		time.Sleep(5 * time.Second)
		synctest.Wait()
		release()
		time.Sleep(2 * time.Second)
		synctest.Wait()
		Equal(t, "rows", recorded(t, dir), "1 1owner_allow 3 3owner_allow 2 2owner_allow")
		Equal(t, "files", requestFiles(dir), 0)
	})
}

func TestOwedRowsKeepTheirOrderAcrossCrashes(t *testing.T) {
	dir := TempDir(t)
	j := start(t, dir)
	open := AskedRow(1)
	j.Record("id1", open)
	defer HoldLedgerLock(dir)()
	j.Record("id4", AskedRow(4))
	settle(j, 3)
	j.Record("id1", open.Answer(allowed, time.Now(), time.Time{}))

	dir = afterACrash(t, dir)
	defer HoldLedgerLock(dir)()
	j = start(t, dir)
	for _, leftover := range j.Recover() {
		Equal(t, "cards left to close", len(leftover.Cards), 0)
		j.Done(leftover.ID)
	}
	settle(j, 2)

	for range 2 {
		dir = afterACrash(t, dir)
		start(t, dir).Recover()
		Equal(t, "rows", recorded(t, dir), "1 4 3 3owner_allow 1owner_allow 4shutdown 2 2owner_allow")
	}
}

func TestDeletedFilesAreMadeAgain(t *testing.T) {
	for _, deleted := range []string{"open-requests", "open-requests/id1"} {
		synctest.Test(t, func(t *testing.T) {
			dir := TempDir(t)
			j := start(t, dir)
			j.Record("id1", AskedRow(1))
			j.Posted("id1", journal.Place{Chat: 7, Message: 3})
			Check(os.RemoveAll(filepath.Join(dir, deleted)))
			time.Sleep(time.Second)
			synctest.Wait()
			leftovers := start(t, afterACrash(t, dir)).Recover()
			want := []journal.Leftover{{ID: "id1", Cards: []journal.Place{{Chat: 7, Message: 3}}, Ending: ledger.Shutdown}}
			Equal(t, "leftovers without "+deleted, fmt.Sprint(leftovers), fmt.Sprint(want))
		})
	}
}

// A power cut can leave a file that was not synced missing, empty, cut or full of zeros.
func TestAnAskIsEndedWhateverAPowerCutLeaves(t *testing.T) {
	for name, spoil := range map[string]func(file string){
		"missing": func(file string) { Check(os.Remove(file)) },
		"empty":   func(file string) { Write(file, "") },
		"cut":     func(file string) { Write(file, Read(file)[:100]) },
		"zeros":   func(file string) { Write(file, string(make([]byte, 4096))) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := TempDir(t)
			j := start(t, dir)
			settle(j, 1)
			j.Record("id2", AskedRow(2))
			dir = afterACrash(t, dir)
			spoil(filepath.Join(dir, "open-requests", "id2"))
			for range 2 {
				start(t, dir).Recover()
				Equal(t, "rows", recorded(t, dir), "1 1owner_allow 2 2shutdown")
			}
		})
	}
}

func TestFilesThatNoteNoOrderAreRecovered(t *testing.T) {
	dir := TempDir(t)
	j := start(t, dir)
	settle(j, 1)
	defer HoldLedgerLock(dir)()
	asked := AskedRow(2)
	j.Record("id2", asked)
	j.Record("id2", asked.Answer(allowed, time.Now(), time.Time{}))
	dir = afterACrash(t, dir)
	file := filepath.Join(dir, "open-requests", "id2")
	Write(file, regexp.MustCompile(`,"order":\d+`).ReplaceAllString(Read(file), ""))
	Lacks(t, Read(file), "order")
	start(t, dir).Recover()
	Equal(t, "rows", recorded(t, dir), "1 1owner_allow 2 2owner_allow")
}

// exhaustDescriptors leaves the whole process none, so its test cannot be parallel.
func exhaustDescriptors() (restore func()) {
	var limit syscall.Rlimit
	Check(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	Check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 128, Max: limit.Max}))
	var taken []*os.File
	for {
		f, err := os.Open(os.DevNull)
		if err != nil {
			break
		}
		taken = append(taken, f)
	}
	return func() {
		for _, f := range taken {
			Check(f.Close())
		}
		Check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	}
}

func TestRowsAreWrittenAndRotatedWithNoDescriptorFree(t *testing.T) {
	dir := TempDir(t)
	l := ledger.New(dir, Must(ledger.EnsureKey(dir)), ledger.Options{SegmentSize: 4096})
	defer l.Close()
	j := Must(journal.Open(dir, l, zerolog.Nop()))
	defer j.Close()
	settle(j, 1)
	restore := exhaustDescriptors()
	settle(j, 2)
	settle(j, 3)
	j.Record("id4", AskedRow(4))
	restore()
	Equal(t, "rows", recorded(t, dir), "1 1owner_allow 2 2owner_allow 3 3owner_allow 4")
	Equal(t, "files", requestFiles(dir), 1)
}
