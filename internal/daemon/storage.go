package daemon

import (
	"context"
	"slices"
	"sync"
	"time"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/names"
	"approvalbot/internal/render"
)

// chainPatience is how long a status waits for a check of the chain.
const chainPatience = 400 * time.Millisecond

const stillChecking = "the ledger's chain is still being checked; ask again, or run approvalbot audit verify"

// checkStorage adds to a status what is wrong with the disk and the files of the data directory.
func (d *Daemon) checkStorage(s *Status) {
	if !s.Ledger.OK {
		s.addProblem(Unlogged, "rows are not being recorded, and are kept for later: "+s.Ledger.Problem)
	}
	if d.journal.DiskFull() {
		s.addProblem(DiskFull, "the disk that holds "+d.DataDir+" is full, so rows can be lost; make room before you stop the daemon")
	}
	switch chain := d.ledger.Chain(chainPatience); {
	case chain.Fault != "":
		s.addProblem(BrokenChain, "the ledger's chain is broken: "+chain.Fault+"; keep a copy as evidence, then start a new chain as docs/approval-audit.md says")
	case chain.Assurance == ledger.Doubted:
		s.addProblem(BrokenChain, "another program has changed the ledger's files, and the chain is still being checked; ask again, or run approvalbot audit verify")
	case chain.Assurance == ledger.Unchecked:
		s.ChainUnchecked = true
		s.Warnings = append(slices.Clip(s.Warnings), stillChecking)
	}
	stored, namesErr := names.Read(d.DataDir, d.key)
	if stored.Doubt != nil {
		s.Warnings = append(slices.Clip(s.Warnings), stored.Doubt.Error())
	}
	_, leftErr := d.roster.Left()
	_, droppedErr := admission.Dropped(d.DataDir)
	for _, err := range append(d.journal.Damage(), d.ledger.Damage(), namesErr, droppedErr, leftErr, d.broker.Book.Damage()) {
		if err != nil {
			s.addProblem(Damaged, err.Error())
		}
	}
}

// watchStorage tells the operators, once each time, that rows can no longer be stored.
func (d *Daemon) watchStorage(ctx context.Context, sends *sync.WaitGroup) {
	told := false
	early := time.AfterFunc(lookEvery, func() { d.ledger.Chain(0) }) // so that the first status need not wait
	defer early.Stop()
	for ctx.Err() == nil {
		cause := d.whyRowsAreAtRisk()
		if cause != "" && !told {
			words := "approvalbot on " + d.local.Host + ": " + cause + ". Your answers still count, but their record can be lost if the daemon stops. Run approvalbot status there."
			for _, chat := range d.operatorsChats() {
				sends.Go(func() { // the client logs its failures
					_, _ = d.telegram.Send(ctx, cards.Place{Chat: chat}, cards.Message{Text: render.Say(words), Patient: true})
				})
			}
		}
		told = cause != ""
		select {
		case <-ctx.Done():
		case <-d.journal.Tended():
		case <-time.After(time.Minute):
		}
	}
}

func (d *Daemon) whyRowsAreAtRisk() string {
	if d.journal.DiskFull() {
		return "the disk is full"
	}
	if health := d.ledger.Health(); !health.OK && health.Owed > 0 {
		return "the ledger cannot be written"
	}
	return ""
}

func (d *Daemon) operatorsChats() []int64 {
	if d.Chat != 0 {
		return []int64{d.Chat}
	}
	return d.operators()
}
