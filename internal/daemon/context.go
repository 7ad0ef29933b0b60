package daemon

import (
	"errors"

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
