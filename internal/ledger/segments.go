package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"approvalbot/internal/safefile"
)

// A segment is the number of a rotated file. Higher numbers are newer.
type segment int

const segmentFormat = "approval-audit.%06d.jsonl"

func (s segment) name() string { return fmt.Sprintf(segmentFormat, int(s)) }

func listSegments(dir *safefile.Dir) ([]segment, error) {
	names, err := dir.Names()
	var segments []segment
	for _, name := range names {
		var s segment
		if _, err := fmt.Sscanf(name, "approval-audit.%d.jsonl", &s); err == nil && s.name() == name {
			segments = append(segments, s)
		}
	}
	slices.Sort(segments)
	return segments, err
}

// rotate renames the active file. No row is copied, so none can be lost.
func (l *Ledger) rotate() error {
	segments, err := listSegments(l.files.dir)
	if err != nil {
		return err
	}
	next := slices.Max(append(segments, 0)) + 1
	if err := l.files.dir.Rename(activeName, next.name()); err != nil {
		return err
	}
	l.torn = false
	return l.files.openActive()
}

func (l *Ledger) newestIn(s segment) (link, error) {
	f, err := l.files.dir.File(s.name(), os.O_RDONLY)
	if err != nil {
		return link{}, err
	}
	end, err := tail(f)
	return newest(l.key, end), errors.Join(err, f.Close())
}

// Prune deletes the segments whose newest row is older than the retention.
func (l *Ledger) Prune() error {
	if l.options.Retention == 0 {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.locked(func() error {
		segments, err := listSegments(l.files.dir)
		if err != nil {
			return err
		}
		cutoff := Time(time.Now().Add(-l.options.Retention))
		expired := 0
		for i, s := range segments {
			last, err := l.newestIn(s)
			if err != nil {
				return err
			}
			// A segment with no row of ours goes only with a later one that has.
			if last.Seq == 0 {
				continue
			}
			if max(last.AskedAt, last.AnsweredAt) >= cutoff {
				break
			}
			expired = i + 1
			l.head.First = max(l.head.First, last.Seq+1)
		}
		// The head moves first, so that a crash cannot make this look like tampering.
		if err := errors.Join(l.saveHead(), l.files.head.Sync()); err != nil {
			return err
		}
		for _, s := range segments[:expired] {
			if err := l.files.dir.Remove(s.name()); err != nil {
				return err // going on would leave a gap
			}
		}
		return nil
	})
}

// Missing returns the rows that are not in the ledger. It reads only the files
// changed since the oldest of them was asked.
func (l *Ledger) Missing(rows []Row) ([]Row, error) {
	wanted := map[string]bool{}
	oldest := Time(time.Now())
	for _, row := range rows {
		wanted[row.dedupKey()] = true
		oldest = min(oldest, row.AskedAt)
	}
	reader, err := Open(Directory(l.dataDir))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	field := []byte(`"dedup":"`)
	for _, part := range reader.Parts {
		if Time(part.Modified.Add(time.Hour)) < oldest {
			continue
		}
		for _, line := range part.Lines(&err) {
			if _, rest, ok := bytes.Cut(line, field); ok && bytes.HasSuffix(line, []byte("}")) {
				key, _, _ := bytes.Cut(rest, []byte(`"`))
				delete(wanted, string(key))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !wanted[row.dedupKey()] }), nil
}
