package hub

import (
	"context"
	"time"

	"approvalbot/internal/clock"
	"approvalbot/internal/providers"
	"approvalbot/internal/wire"
)

// reportEvery is how soon the hub learns that an agent was hooked or guarded here, or is no longer.
const reportEvery = 2 * time.Second

// reportAgents tells the hub which agents are hooked and guarded, at once and after each change, until ctx ends.
func (c *Client) reportAgents(ctx context.Context) {
	var taken *wire.Agents
	for ctx.Err() == nil {
		if now := providers.Installed(c.Settings); taken == nil || *taken != now {
			answer, err := wire.Call{DataDir: c.Settings.DataDir, Hello: wire.Hello{Kind: wire.Report, Agents: now}}.Do(ctx)
			if err == nil && answer.Note == "" {
				taken = &now
			}
		}
		clock.Sleep(ctx, reportEvery)
	}
}

// followStops keeps the hub's word on whether this machine is stopped, for calls that a slow or lost link leaves unanswered.
func (c *Client) followStops(ctx context.Context) {
	for ctx.Err() == nil {
		answer, _ := wire.Call{DataDir: c.Settings.DataDir, Hello: wire.Hello{Kind: wire.StopCheck}}.Do(ctx) // the next round tries again
		if answer.Stopped != nil {
			wire.RememberStop(c.Settings.DataDir, *answer.Stopped)
		}
		select {
		case <-ctx.Done():
		case <-time.After(reportEvery):
		}
	}
}
