package daemon

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval"
	"approvalbot/internal/config"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

// ShowOf returns what the settings let a card hold.
func ShowOf(s config.Settings) snapshot.Show {
	return snapshot.Show{Diffs: s.ShowDiffs, DiffFirst: s.DiffOnCard, NoTasks: !s.ShowTasks, Reason: s.ShowReason}
}

// fetchContext asks a client that has offered its context to send it.
func (c *client) fetchContext() ([]byte, error) {
	if !c.hello.Context {
		return nil, nil
	}
	c.answer(wire.Answer{WantsContext: true})
	encoded, err := wire.ReadContext(c.in)
	if err != nil {
		return nil, errors.New("the request's context did not arrive whole")
	}
	return encoded, nil
}

// sceneOf does without a context that it cannot read.
func sceneOf(hello wire.Hello, encoded []byte, show snapshot.Show) snapshot.Scene {
	bare := snapshot.Scene{InTerminal: hello.Attended, Show: show}
	scene := bare
	if len(encoded) == 0 || json.Unmarshal(encoded, &scene.Context) != nil {
		return bare
	}
	return scene
}

// A confirmer has a client check its pins. The broker calls confirm one at a time.
type confirmer struct {
	client    *client
	round     int
	confirmed chan int // the newest round that the client has confirmed
}

func newConfirmer(c *client) *confirmer { return &confirmer{client: c, confirmed: make(chan int, 1)} }

// confirm ignores an earlier round's word, which may be stale by now.
func (f *confirmer) confirm(ctx context.Context) bool {
	f.round++
	f.client.answer(wire.Answer{Waiting: true, Confirm: f.round})
	for {
		select {
		case <-ctx.Done():
			return false
		case round := <-f.confirmed:
			if round == f.round {
				return true
			}
		}
	}
}

// listen passes confirmations on. Anything else that comes, or the end of the
// connection, withdraws the request, and listen returns why.
func (f *confirmer) listen() approval.Ending {
	for {
		update, _ := wire.Read[wire.Update](f.client.in)
		if update.Confirmed == 0 {
			return approval.Withdrawal(update.Withdraw)
		}
		select {
		case <-f.confirmed:
		default:
		}
		f.confirmed <- update.Confirmed
	}
}
