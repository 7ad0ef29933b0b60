package hub

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/test/kit"
)

// A waiting hook looks for the daemon for 30 seconds.
func TestLinkIsBackSoonAfterACut(t *testing.T) {
	for cut, within := range map[time.Duration]time.Duration{
		time.Second: time.Second, 18 * time.Second: time.Second, 28 * time.Second: time.Second, time.Hour: lastPause,
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			mended := time.Now().Add(cut)
			attempts := 0
			new(Client).keepLinked(ctx, func(context.Context) error {
				attempts++
				if attempts == 1 {
					return errLinkLost
				}
				if !time.Now().Before(mended) {
					stop()
				}
				return errors.New("connection refused")
			})
			if late := time.Since(mended); late > within || attempts > 300 {
				t.Errorf("a cut of %v: back %v late after %d attempts, want within %v", cut, late, attempts, within)
			}
		})
	}
}

func TestRelaysAreCappedForEachName(t *testing.T) {
	dir := kit.TempDir(t)
	var slots []io.Closer
	for range maxRelays {
		slots = append(slots, kit.Must(takeSlot(dir, "laptop")))
	}
	kit.Equal(t, "one more", Relay(dir, "laptop", nil, nil), errTooManyRelays)
	kit.Check(kit.Must(takeSlot(dir, "..")).Close())
	kit.Check(slots[0].Close())
	slots[0] = kit.Must(takeSlot(dir, "laptop"))
	for _, slot := range slots {
		kit.Check(slot.Close())
	}
}

func TestRouteKeepsPathsAndJumpsAndDropsKeys(t *testing.T) {
	for option, want := range map[sshOption]string{
		{"userknownhostsfile", "/a b/known /c"}: `userknownhostsfile="/a b/known" "/c"`,
		{"identityagent", "/a b/agent"}:         `identityagent="/a b/agent"`,
		{"hostname", "fe80::1%lo"}:              "hostname=fe80::1%%lo",
		{"proxyjump", "a,b,me@c:2"}:             "-J a,b ssh://me@c:2",
	} {
		route := routeOf([]sshOption{{"identityfile", "/personal"}, option})
		kit.Equal(t, "options", len(route), 1)
		kit.Contains(t, route[0], want)
	}
}

func TestHostKeyKindsStayAChangeToTheDefaults(t *testing.T) {
	for wanted, want := range map[string]string{"a,b,c": "", "a,b,c,d": "+d", "a,c": "-b", "c,a,b": "c,a,b", "d": "d"} {
		options := hostKeyOptions([]sshOption{{"hostkeyalgorithms", wanted}}, []sshOption{{"hostkeyalgorithms", "a,b,c"}})
		kit.Equal(t, wanted, strings.TrimPrefix(strings.Join(options, " "), "hostkeyalgorithms="), want)
	}
}
