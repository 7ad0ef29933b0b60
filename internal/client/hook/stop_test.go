package hook

import (
	"testing"

	"approvalbot/internal/wire"
	"approvalbot/test/kit"
)

func TestTheLastWordOnAStopHoldsWhileTheDaemonIsSilent(t *testing.T) {
	c := &toolCall{Invocation: Invocation{DataDir: kit.TempDir(t)}}
	for _, stopped := range []bool{false, true, false} {
		kit.Equal(t, "as the daemon says", c.isStopped(wire.Answer{Stopped: &stopped}), stopped)
		kit.Equal(t, "as it last said", c.isStopped(wire.Answer{}), stopped)
	}
}
