package journal

import (
	"errors"
	"time"
)

// upkeepEvery is how soon an owed row is tried again, a deleted file is made
// again, and a card's place is synced.
const upkeepEvery = time.Second

func (j *Journal) startTending() {
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

// tendWhileBusy does the upkeep until Close. An idle journal sets no timer.
func (j *Journal) tendWhileBusy() {
	var due <-chan time.Time
	for {
		select {
		case <-j.stop:
			return
		case <-j.wake:
			if due == nil {
				due = time.After(upkeepEvery)
			}
		case <-due:
			due = nil
			j.tend()
		}
	}
}

// tend does one round of upkeep. It logs no failure, since the next round tries again.
func (j *Journal) tend() {
	if j.catchUp() {
		j.log.Info().Msg("the ledger has every row that it was owed")
	}
	_ = j.syncFiles(j.mendFiles())
	select {
	case j.tended <- struct{}{}:
	default:
	}
}

// Tended signals after each round of upkeep, and so within a second of any write.
func (j *Journal) Tended() <-chan struct{} { return j.tended }

// DiskFull reports whether the disk has no room for the spare file and as much again.
func (j *Journal) DiskFull() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.reserve.isLow() || isFull(j.reserve.holdSpace()) || j.reserve.isLow()
}

// Damage names each file of the journal that cannot be used.
func (j *Journal) Damage() []error {
	_, hereErr := readStays(j.dataDir)
	j.mu.Lock()
	defer j.mu.Unlock()
	return []error{hereErr, j.unread, j.storeOwedNames()}
}

// catchUp writes the owed rows, and reports whether that ended a delay.
func (j *Journal) catchUp() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	wasBehind := j.behind
	j.reserve.holdDescriptors()
	j.behind = j.reserve.lendDescriptors(j.ledger.Flush) != nil
	return wasBehind && !j.behind
}

// mendFiles leaves a file for just the requests that need one, and returns those that are not synced.
func (j *Journal) mendFiles() (unsynced []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = j.storeOwedNames() // Damage reports it
	for id, r := range j.requests {
		if r.done && !j.behind {
			_ = j.forget(id) // the next run removes a file that stays
		}
	}
	if len(j.requests) == 0 && !j.behind {
		_ = j.reserve.holdSpace() // DiskFull reports it
		return nil
	}
	j.startTending()
	_ = errors.Join(j.followDirectory(), j.restoreFiles()) // tried again in the next round
	for id, r := range j.requests {
		if r.stored && !r.synced {
			unsynced = append(unsynced, id)
		}
	}
	return unsynced
}
