package notices_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/approval/notices"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
)

var (
	session = fingerprint.Keyed{1}
	notice  = notices.Notice{Session: session, News: render.News{What: "has finished"}}
)

type step func(*notices.Notifier)

func working(n *notices.Notifier)  { n.Working(session) }
func attended(n *notices.Notifier) { n.Attended(session) }
func forget(n *notices.Notifier)   { n.Forget(session) }
func waiting(n *notices.Notifier)  { n.Waiting(notice) }
func ended(n *notices.Notifier)    { n.Ended(notice) }
func announce(n *notices.Notifier) { n.Announce(notice) }
func minute(*notices.Notifier)     { time.Sleep(time.Minute) }

func TestWhenANoticeIsDue(t *testing.T) {
	for _, c := range []struct {
		name  string
		steps []step
		want  int32
	}{
		{"a long turn", []step{working, minute, ended, ended}, 1},
		{"a short turn", []step{working, ended, minute}, 0},
		{"a prompt that stays up", []step{waiting, waiting, minute}, 1},
		{"a prompt that was answered", []step{waiting, working, minute}, 0},
		{"a prompt that the operator knows of", []step{attended, waiting, minute}, 0},
		{"a session that has ended", []step{waiting, forget, minute}, 0},
		{"at once", []step{announce}, 1},
		{"closed", []step{(*notices.Notifier).Close, announce}, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var sent atomic.Int32
			n := notices.New(func(notices.Notice) { sent.Add(1) })
			for _, step := range c.steps {
				step(n)
			}
			synctest.Wait()
			Equal(t, c.name, sent.Load(), c.want)
		})
	}
}

func TestUnsentNoticesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent atomic.Int32
		n := notices.New(func(notices.Notice) {
			time.Sleep(time.Second)
			sent.Add(1)
		})
		for range 100 {
			announce(n)
		}
		n.Close()
		Equal(t, "sent", sent.Load(), 64)
	})
}
