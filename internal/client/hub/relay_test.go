package hub_test

import (
	"fmt"
	"io"
	"net"
	"testing"
	"testing/synctest"

	"approvalbot/internal/client/hub"
	. "approvalbot/test/kit"
)

func TestRelayGivesUpOnALinkThatNeverGreets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, theirs) }()
		Contains(t, fmt.Sprint(hub.Relay(TempDir(t), "laptop", ours, ours)), "no greeting")
		Check(ours.Close())
	})
}
