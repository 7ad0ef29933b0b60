package ledger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

// grow appends rows, with a restart after each.
func grow(t *testing.T, dir string, o ledger.Options, rows int) {
	for range rows {
		l := open(t, dir, o)
		Check(l.Append(AskedRow(int(time.Now().UnixNano()))))
		l.Close()
	}
}

func verify(dir string) ledger.Verification {
	return Must(ledger.Verify(ledger.Directory(dir), dir, func(ledger.Position, []byte, bool) {}))
}

func TestVerifyNamesTheFirstTamperedRow(t *testing.T) {
	edit := func(i int, old, with string) func([]string) []string {
		return func(l []string) []string { l[i] = strings.Replace(l[i], old, with, 1); return l }
	}
	for _, c := range []struct {
		tamper func(lines []string) []string
		want   string
	}{
		{edit(0, "bash", "read"), "line 1: row 1 was edited"},
		{edit(2, "bash", "read"), "line 3: row 3 was edited"},
		{edit(4, "bash", "read"), "line 5: row 5 was edited"},
		{edit(2, "bash", "b\xffsh"), "line 3: row 3 was edited"},
		{edit(2, "chain_mac", "note"), "line 3: row 3 was edited"},
		{edit(4, "}", ""), "line 5: row 5 was edited"},
		{func(l []string) []string { return l[1:] }, "line 1: row 1 was removed"},
		{func(l []string) []string { return slices.Delete(l, 1, 3) }, "line 2: rows 2 to 3 were removed"},
		{func(l []string) []string { return l[:4] }, "row 5 was removed"},
		{func([]string) []string { return nil }, "rows 1 to 5 were removed"},
		{func(l []string) []string { return slices.Insert(l, 2, `{"event":"answered"}`) }, "line 3: this line was inserted"},
		{func(l []string) []string { return append(l, `{"event":"answered"}`) }, "line 6: this line was inserted"},
		{func(l []string) []string { return slices.Insert(l, 0, strings.Replace(l[0], "bash", "read", 1)) }, "line 1: this line was inserted"},
		{func(l []string) []string { return slices.Insert(l, 3, l[1]) }, "line 4: row 2 stands here again"},
		{func(l []string) []string { l[0], l[1] = l[1], l[0]; return l }, "line 1: row 2 stands in the place of row 1; rows were moved"},
		{func(l []string) []string { l[2], l[4] = l[4], l[2]; return l }, "line 3: row 5 stands in the place of row 3; rows were moved"},
	} {
		dir := TempDir(t)
		grow(t, dir, ledger.Options{}, 5)
		Equal(t, "fault before", verify(dir).Fault, "")
		Write(active(dir), strings.Join(c.tamper(lines(dir)), "\n")+"\n")
		Contains(t, verify(dir).Fault, c.want)
		grow(t, dir, ledger.Options{}, 1) // writing on must not heal it
		Contains(t, verify(dir).Fault, c.want)
	}
}

func TestCutTailShowsEvenIfTheHeadIsRemoved(t *testing.T) {
	dir := TempDir(t)
	grow(t, dir, ledger.Options{}, 3)
	Write(active(dir), lines(dir)[0]+"\n")
	Check(os.Remove(filepath.Join(dir, "audit.head")))
	Contains(t, verify(dir).Fault, "audit.head is missing")
	Equal(t, "health", open(t, dir, ledger.Options{}).Health().OK, true)
	Contains(t, verify(dir).Fault, "may have been removed")
	grow(t, dir, ledger.Options{}, 1)
	Contains(t, verify(dir).Fault, "may have been removed")
	Check(os.Remove(filepath.Join(dir, "audit.key")))
	Contains(t, verify(dir).Fault, "audit.key is missing")
}

// A crash or a full disk can stop a write after any byte, before the head has moved.
func TestCrashAtAnyByteIsNoTampering(t *testing.T) {
	dir := TempDir(t)
	Write(active(dir), "{\"event\":\"asked\"}\nnot json\n")
	grow(t, dir, ledger.Options{}, 1)
	head, before := Read(dir, "audit.head"), Read(active(dir))
	grow(t, dir, ledger.Options{}, 1)
	row := Read(active(dir))[len(before):]
	for _, written := range []int{1, 5, 11, 200, 700, len(row) - 2, len(row) - 1, len(row)} {
		Write(filepath.Join(dir, "audit.head"), head)
		Write(active(dir), before+row[:written])
		for later := range 2 {
			v, torn := verify(dir), min(1, max(0, len(row)-1-written))
			Equal(t, fmt.Sprint(written, " bytes"), fmt.Sprint(v.Fault, v.Unchained, v.Chained, len(v.Torn)), fmt.Sprint("", 2, 2-torn+later, torn))
			grow(t, dir, ledger.Options{}, 1)
		}
	}
}

func TestRotationKeepsOneChain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, small := TempDir(t), ledger.Options{SegmentSize: 4096}
		segment := func(n int) string {
			return filepath.Join(ledger.Directory(dir), fmt.Sprintf("approval-audit.%06d.jsonl", n))
		}
		grow(t, dir, small, 11)
		Equal(t, "mode", Must(os.Stat(segment(3))).Mode().Perm(), 0o600)
		Check(os.Rename(active(dir), segment(4))) // a crash halfway through a rotation
		grow(t, dir, small, 1)
		Check(open(t, dir, small).Prune())
		v := verify(dir)
		Equal(t, "chain", fmt.Sprint(v.Fault, v.Chained), "12")

		for n, want := range map[int]string{1: "rows 1 to 3 were removed", 2: "rows 4 to 6 were removed"} {
			Check(os.Rename(segment(n), segment(n)+".away"))
			Contains(t, verify(dir).Fault, want)
			Check(os.Rename(segment(n)+".away", segment(n)))
		}

		small.Retention = time.Hour
		Check(open(t, dir, small).Prune())
		Equal(t, "a young segment is kept", Exists(segment(1)), true)
		small.Retention = time.Millisecond
		time.Sleep(5 * time.Millisecond)
		Check(open(t, dir, small).Prune())
		v = verify(dir)
		Equal(t, "chain", fmt.Sprint(v.Fault, v.Pruned, v.Chained), "11 1")
	})
}

func restart(t *testing.T, dir string) {
	l := open(t, dir, ledger.Options{})
	Equal(t, "health", l.Health().OK, true)
	l.Close()
}

// The daemon must not sign a new head for whatever rows are put before it.
func TestRestartsCannotMendALostHead(t *testing.T) {
	for _, c := range []struct{ kept, added int }{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
		dir := TempDir(t)
		grow(t, dir, ledger.Options{}, 5)
		all := lines(dir)
		Check(os.Remove(filepath.Join(dir, "audit.head")))
		Write(active(dir), strings.Join(all[:c.kept], "\n")+"\n")
		restart(t, dir)
		grow(t, dir, ledger.Options{}, c.added)
		Write(active(dir), strings.Join(all[:4], "\n")+"\n")
		for restarts := range 2 {
			Equal(t, fmt.Sprint(c, " is whole after restarts: ", restarts), verify(dir).Fault == "", false)
			restart(t, dir)
		}
	}
}

func TestHeadMayLagBySegments(t *testing.T) {
	dir, small := TempDir(t), ledger.Options{SegmentSize: 4096}
	Must(ledger.EnsureKey(dir))
	Equal(t, "before the first row", verify(dir).Fault, "")
	grow(t, dir, small, 2)
	head := Read(dir, "audit.head")
	grow(t, dir, small, 8)
	Write(filepath.Join(dir, "audit.head"), head)
	grow(t, dir, small, 1)
	v := verify(dir)
	Equal(t, "chain", fmt.Sprint(v.Fault, v.Chained), "11")
}

func TestReplacedHeadIsKeptUpToDate(t *testing.T) {
	dir := TempDir(t)
	l := open(t, dir, ledger.Options{})
	Check(l.Append(AskedRow(1)))
	Check(os.Rename(Write(filepath.Join(dir, "copy"), Read(dir, "audit.head")), filepath.Join(dir, "audit.head")))
	Check(l.Append(AskedRow(2)))
	Write(active(dir), lines(dir)[0]+"\n")
	Contains(t, verify(dir).Fault, "row 2 was removed")
}

// jq or Python would read a row in each of these.
func TestForgedRowCannotPassAsTornOrBlank(t *testing.T) {
	const row = `{"action":"command_execution","decision":"allow"`
	padding := strings.Repeat(" ", ledger.MaxLine)
	for i, added := range []string{"\n" + row + `,"a":"\ud800"}`, "\n" + row + `,"a":NaN}`, "\n" + row + "}" + row + "}",
		"\n" + row + padding + "}", "\n" + padding + row + "}", padding + row + "}"} {
		dir := TempDir(t)
		grow(t, dir, ledger.Options{}, 1)
		Write(active(dir), lines(dir)[0]+added+"\n")
		Equal(t, fmt.Sprint("case ", i, " is whole"), verify(dir).Fault == "", false)
	}
}

func TestNothingUnchainedFollowsPrunedRows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, brief := TempDir(t), ledger.Options{SegmentSize: 4096, Retention: time.Millisecond}
		const foreign = `{"event":"answered"}` + "\n"
		Write(active(dir), foreign)
		grow(t, dir, brief, 4)
		oldest := filepath.Join(ledger.Directory(dir), "approval-audit.000001.jsonl")
		pruned, kept := Read(oldest), Read(active(dir))
		time.Sleep(5 * time.Millisecond)
		Check(open(t, dir, brief).Prune())

		Write(active(dir), foreign+kept)
		Contains(t, verify(dir).Fault, "line 1: this line was inserted")
		Write(active(dir), kept[:40]+"\n"+kept)
		v := verify(dir)
		Equal(t, "a torn first line", fmt.Sprint(v.Fault, v.Unchained, len(v.Torn)), "0 1")
		Write(oldest, pruned) // a crash between the head's move and the deletion
		v = verify(dir)
		Equal(t, "chain", fmt.Sprint(v.Fault, v.Unchained, v.Pruned), "1 0")
	})
}
