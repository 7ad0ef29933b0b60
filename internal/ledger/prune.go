package ledger

import (
	"bytes"
	"errors"
	"time"

	"approvalbot/internal/safefile"
)

const (
	// trustedSilence is how far past the newest row the clock is believed.
	trustedSilence = time.Hour
	// disorder is how far a row's time may lie before an earlier row's, on a sound clock.
	disorder = time.Minute
)

// Prune deletes the oldest segments, as far as all their rows are older than the
// retention. Where the clock is in doubt it keeps them. File times play no part.
func (l *Ledger) Prune() error {
	if l.options.Retention == 0 {
		return nil
	}
	now, err := l.provenTime()
	if err != nil {
		return err
	}
	expired, lastSeq, err := l.expiredAt(now.Add(-l.options.Retention))
	if err != nil || len(expired) == 0 {
		return err
	}
	return l.remove(expired, lastSeq)
}

// provenTime returns the present, or an earlier time if the clock may have jumped ahead.
func (l *Ledger) provenTime() (time.Time, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var last link
	err := l.locked(func() error {
		// Owed rows go first: once a row is deleted, nothing shows that it was written.
		if err := l.writeOwed(); err != nil {
			return err
		}
		return l.newestFirst(func(part Part) (more bool, err error) {
			end, err := tail(part.file)
			for line := range bytes.Lines(end) { // each start writes a change, so only an ask vouches for the clock
				row, ok := authentic(l.key, bytes.TrimSpace(line))
				if ok && stringField(line, "event") != Changed && row.Seq > last.Seq {
					last = row
				}
			}
			return last.Seq == 0, err
		})
	})
	now := time.Now().Round(0)
	steady := l.started.Add(time.Since(l.started)).Round(0) // setting the clock does not move this
	if steady.Before(now) {
		now = steady
	}
	written := writtenAt(last.line)
	if now.Sub(written) > trustedSilence {
		return written, err
	}
	return now, err
}

// writtenAt returns the latest of a row's times, or zero if it has none.
func writtenAt(line []byte) time.Time {
	latest := max(stringField(line, "asked_at"), stringField(line, "answered_at"), stringField(line, "changed_at"))
	t, _ := time.Parse(time.RFC3339, latest)
	return t
}

// expiredAt returns the leading segments whose rows are all older than cutoff, and
// the number of their last row. Segments never change, so it holds up no writer.
func (l *Ledger) expiredAt(cutoff time.Time) (expired []segment, lastSeq int64, err error) {
	dir, err := safefile.Open(Directory(l.dataDir), safefile.Options{Strict: true})
	if err != nil {
		return nil, 0, err
	}
	defer dir.Close()
	segments, err := listSegments(dir)
	if err != nil {
		return nil, 0, err
	}
	var latest time.Time
	for i, s := range segments {
		last, itsLatest, err := l.survey(dir, s)
		if err != nil {
			return nil, 0, err
		}
		if itsLatest.After(latest) {
			latest = itsLatest
		}
		if !latest.Before(cutoff) {
			break
		}
		// A segment of unknown age goes only with a later one: it has no row of
		// ours, or it ends while the clock was set back.
		setBack := latest.Sub(writtenAt(last.line)) > disorder
		if last.Seq > 0 && !setBack {
			expired = segments[:i+1]
			lastSeq = last.Seq
		}
	}
	return expired, lastSeq, nil
}

// survey returns a segment's last row, and the latest time on any of its lines.
func (l *Ledger) survey(dir *safefile.Dir, s segment) (last link, latest time.Time, err error) {
	part, err := openPart(dir, s.name())
	if err != nil {
		return link{}, time.Time{}, err
	}
	defer part.close()
	end, err := tail(part.file)
	for _, line := range part.Lines(&err) {
		written := writtenAt(line)
		if written.After(latest) {
			latest = written
		}
	}
	return newest(l.key, end), latest, err
}

func (l *Ledger) remove(expired []segment, lastSeq int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.locked(func() error {
		// The head moves first, so that a crash cannot make this look like tampering.
		l.head.First = max(l.head.First, lastSeq+1)
		if err := errors.Join(l.saveHead(), l.files.head.Sync()); err != nil {
			return err
		}
		for _, s := range expired {
			if err := l.files.dir.Remove(s.name()); err != nil {
				return err // going on would leave a gap
			}
			delete(l.sealed, s)
		}
		return nil
	})
}
