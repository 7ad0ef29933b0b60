package hub

import (
	"context"
	"io"
	"strings"
	"time"

	"approvalbot/internal/clock"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/wire"
)

// announceEvery is how soon a daemon that has restarted learns of a link.
const announceEvery = time.Second

// stayAnnounced keeps a link known to the daemon, until ctx ends or the machine is no longer admitted.
func stayAnnounced(ctx context.Context, dataDir string, link wire.Hello) error {
	for {
		announce(ctx, dataDir, link)
		if err := admission.Check(dataDir, link.Host); err != nil {
			return err
		}
		if !clock.Sleep(ctx, announceEvery) {
			return nil
		}
	}
}

// announce holds one connection until the daemon ends it.
func announce(ctx context.Context, dataDir string, link wire.Hello) {
	daemon, err := wire.Dial(dataDir)
	if err != nil {
		return
	}
	defer func() { _ = daemon.Close() }()
	defer context.AfterFunc(ctx, func() { _ = daemon.Close() })()
	if wire.Write(daemon, link) == nil {
		_, _ = io.Copy(io.Discard, daemon)
	}
}

// plainRelease returns the release that a machine claims, or nothing if a terminal could not show it plainly.
func plainRelease(release string) string {
	if len(release) > maxName || strings.Trim(release, nameAlphabet+"+~") != "" {
		return ""
	}
	return release
}
