package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// unendedWindow is how much of the ledger's end is searched for asks with no
// ending. It holds far more rows than are written before the journal syncs an ask.
const unendedWindow = 4 << 20

// Resume finishes the work of an earlier run, and comes before any Append. Those
// of rows that the ledger lacks are owed, and so is a Shutdown for each recent ask
// that has no ending. The next call that can write does the work.
func (l *Ledger) Resume(rows []Row) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, row := range rows {
		_ = l.owe(row) // Health counts a dropped row
	}
	l.unsure = true
	l.resuming = true
}

// reconcile makes the queue hold exactly what the files lack.
func (l *Ledger) reconcile() error {
	if l.unsure && len(l.owed) > 0 {
		if err := l.forgetWritten(); err != nil {
			return err
		}
	}
	l.unsure = false
	if l.resuming {
		if err := l.endUnended(); err != nil {
			return err
		}
	}
	l.resuming = false
	return nil
}

// forgetWritten takes the rows that are on disk off the queue. Of the segments,
// it reads the newest, and those changed since the oldest owed row was asked.
func (l *Ledger) forgetWritten() error {
	lacking := map[string]bool{}
	oldest := Time(time.Now())
	for _, row := range l.owed {
		lacking[row.Dedup] = true
		oldest = min(oldest, cmp.Or(row.AskedAt, row.ChangedAt))
	}
	opened := 0
	err := l.newestFirst(func(part Part) (more bool, err error) {
		opened++
		if opened > 2 && Time(part.Modified.Add(time.Hour)) < oldest {
			return true, nil
		}
		for _, line := range part.Lines(&err) {
			if isWhole(line) {
				dedup := stringField(line, "dedup")
				delete(lacking, dedup)
				l.issueFound(dedup, line)
			}
		}
		return len(lacking) > 0, err
	})
	// A row that was found may never have been synced.
	if err := errors.Join(err, l.files.active.Sync()); err != nil {
		return err
	}
	l.owed = slices.DeleteFunc(l.owed, func(row Row) bool { return !lacking[row.Dedup] })
	return nil
}

// endUnended owes a Shutdown for each recent ask of ours with no ending. Such an
// ask lost its journal file, as to a power cut. An ending that is owed already wins.
func (l *Ledger) endUnended() error {
	asks := map[string][]byte{} // by approval_ref
	ended := map[string]bool{}
	for _, row := range l.owed {
		ended[row.ApprovalRef] = true
	}
	budget := int64(unendedWindow)
	err := l.newestFirst(func(part Part) (more bool, err error) {
		part.start = max(0, part.Size-budget)
		budget -= part.Size
		for _, line := range part.Lines(&err) {
			ref := stringField(line, "approval_ref")
			switch {
			case !isWhole(line) || ended[ref]:
			case stringField(line, "event") == Asked:
				asks[ref] = bytes.Clone(line)
			default:
				ended[ref] = true
				delete(asks, ref)
			}
		}
		return budget > 0, err
	})
	if err != nil {
		return err
	}
	for _, ref := range slices.Sorted(maps.Keys(asks)) {
		var asked Row
		if Authentic(l.key, asks[ref]) && json.Unmarshal(asks[ref], &asked) == nil {
			_ = l.owe(asked.Answer(Shutdown, time.Now(), time.Time{})) // Health counts a dropped row
		}
	}
	return nil
}

func isWhole(line []byte) bool { return bytes.HasSuffix(line, []byte("}")) }

// newestFirst opens the ledger's files one at a time, for as long as visit wants more.
func (l *Ledger) newestFirst(visit func(Part) (more bool, err error)) error {
	segments, err := listSegments(l.files.dir)
	if err != nil {
		return err
	}
	names := []string{activeName}
	for _, s := range slices.Backward(segments) {
		names = append(names, s.name())
	}
	for _, name := range names {
		part, err := openPart(l.files.dir, name)
		if err != nil {
			return err
		}
		more, err := visit(part)
		part.close()
		if err != nil || !more {
			return err
		}
	}
	return nil
}
