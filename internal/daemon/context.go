package daemon

import (
	"errors"

	"github.com/go-json-experiment/json"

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
