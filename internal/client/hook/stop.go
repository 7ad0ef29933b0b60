package hook

import (
	"approvalbot/internal/action"
	"approvalbot/internal/wire"
)

// isStopped goes by the daemon's answer, which it remembers. If that says nothing, it goes by the last that did.
func (c *toolCall) isStopped(answer wire.Answer) bool {
	if answer.Stopped == nil {
		return wire.RemembersStop(c.DataDir)
	}
	wire.RememberStop(c.DataDir, *answer.Stopped)
	return *answer.Stopped
}

// stop returns the reply that refuses a call and, if the agent has a way, ends its turn.
func (c *toolCall) stop() []byte {
	const reason = action.HostStopped + " " + action.StopNow
	if c.Hook.Guard.Stop == nil {
		return c.Hook.Guard.Refuse(reason)
	}
	return c.Hook.Guard.Stop(reason)
}
