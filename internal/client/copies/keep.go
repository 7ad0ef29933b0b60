package copies

import (
	"context"
	"fmt"
	"os"
	"time"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/project"
)

// patience is how long a request waits for its copy.
const patience = 3 * time.Second

// A Keeper makes copies in one data directory. It reads KEEP_COPIES only when there is something to copy.
type Keeper struct {
	DataDir string
	Flags   config.Values
	// Warn, if set, hears of a KEEP_COPIES that cannot be read. The default then holds.
	Warn func(error)
}

// WarnOnStderr is the Warn of a client that has no log.
func WarnOnStderr(err error) { fmt.Fprintln(os.Stderr, "approvalbot:", err) }

// Keep copies all that l counts, or says why there is no copy. An equal copy is used again.
func (k Keeper) Keep(l loss.Loss) project.Fact[project.Copy] {
	_, promise := k.keep(l, "")
	return promise
}

// WouldKeep reports whether the settings and the limit on one copy let Keep copy l. It writes nothing.
func (k Keeper) WouldKeep(l loss.Loss) bool {
	period, _ := config.KeepCopiesFor(k.DataDir, k.Flags) // beside an error, it is the default
	return period > 0 && !l.Shreds && l.Summary().Bytes <= maxCopy
}

// keep makes a copy, or brings the one with an id up to date. It leaves behind
// an attempt that takes too long, since a system call cannot be cancelled.
func (k Keeper) keep(l loss.Loss, id string) (Copy, project.Fact[project.Copy]) {
	none := project.NotKnown[project.Copy]
	if isEmpty(l) {
		return Copy{}, none(project.NotGathered)
	}
	if l.Shreds {
		return Copy{}, none(project.Shredded)
	}
	period, err := config.KeepCopiesFor(k.DataDir, k.Flags)
	if err != nil && k.Warn != nil {
		k.Warn(err)
	}
	if period == 0 {
		return Copy{}, none(project.CopiesOff)
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), patience, project.TooSlow)
	defer cancel()
	var kept Copy
	done := make(chan error, 1)
	go func() {
		var err error = project.Unreadable
		defer func() {
			_ = recover() // a fault costs the copy, not the card
			done <- err
		}()
		kept, err = k.write(ctx, l, id, period)
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = project.TooSlow
	}
	if err != nil {
		return Copy{}, none(project.WhyOf(err, project.Unwritten))
	}
	return kept, project.Known(project.Copy{ID: kept.ID, Hours: int(period.Hours())})
}

func isEmpty(l loss.Loss) bool { return len(l.Files)+len(l.Commits()) == 0 }

func (k Keeper) write(ctx context.Context, l loss.Loss, id string, period time.Duration) (Copy, error) {
	d, err := gather(ctx, l)
	if err != nil {
		return Copy{}, project.WhyOf(err, project.Unreadable)
	}
	s, err := openStore(ctx, k.DataDir, true)
	if err != nil {
		return Copy{}, err
	}
	defer s.close()
	d.ID = id
	d.Made = time.Now()
	d.Until = d.Made.Add(period)
	err = s.put(ctx, d)
	return d.Copy, err
}

// markDenied notes that the call behind some copies never ran. A copy that another request has kept since is left as it is.
func (k Keeper) markDenied(kept []Copy) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	s, err := openStore(ctx, k.DataDir, false)
	if err != nil {
		return
	}
	defer s.close()
	for _, ours := range kept {
		if c, found := s.find(ours.ID); found && c.Made.Equal(ours.Made) {
			c.Denied = true
			_ = s.writeRecord(c) // without the mark, restore still shows what it would do
		}
	}
}
