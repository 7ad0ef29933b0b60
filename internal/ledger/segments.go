package ledger

import (
	"errors"
	"fmt"
	"os"
	"slices"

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
	l.sealed[next] = l.stampOfSegment(next)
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
