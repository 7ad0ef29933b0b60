package hub

import (
	"context"
	"time"

	"approvalbot/internal/clock"
	"approvalbot/internal/providers"
	"approvalbot/internal/wire"
)

// reportEvery is how soon the hub learns that an agent was hooked or guarded here, or is no longer, and how soon this machine learns of a stop.
const reportEvery = 2 * time.Second

// keepInStep tells the hub which agents are hooked and guarded, at once and after each change, until ctx ends.
// It also keeps the hub's word on a stop, for the calls that a slow or lost link leaves unanswered.
func (c *Client) keepInStep(ctx context.Context) {
	var taken *wire.Agents
	for ctx.Err() == nil {
		told, _ := wire.Call{DataDir: c.Settings.DataDir, Hello: wire.Hello{Kind: wire.StopCheck}}.Do(ctx) // the next round tries again
		if told.Stopped != nil {
			wire.RememberStop(c.Settings.DataDir, *told.Stopped)
		}
		if now := providers.Installed(c.Settings); taken == nil || *taken != now {
			answer, err := wire.Call{DataDir: c.Settings.DataDir, Hello: wire.Hello{Kind: wire.Report, Agents: now}}.Do(ctx)
			if err == nil && answer.Note == "" {
				taken = &now
			}
		}
		clock.Sleep(ctx, reportEvery)
	}
}
