package wire

import (
	"bufio"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWaitingCallEndsByItsOwnClock(t *testing.T) {
	for _, c := range []struct {
		name      string
		waiting   Answer
		answerAt  time.Duration // zero for never
		wantReply string
		wantAfter time.Duration
	}{
		{"a silent daemon", Answer{TimeoutMS: 60_000, AtDeadline: []byte("its own")}, 0, "its own", time.Minute + answerGrace},
		{"an answer just after the deadline", Answer{TimeoutMS: 60_000}, 61 * time.Second, "final", 61 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, daemon := net.Pipe()
			if c.answerAt > 0 {
				time.AfterFunc(c.answerAt, func() { _ = Write(daemon, Answer{Reply: []byte("final")}) })
			}
			c.waiting.Waiting = true
			start := time.Now()
			answer, err := Call{}.await(t.Context(), client, bufio.NewReader(client), c.waiting, nil)
			if err != nil || string(answer.Reply) != c.wantReply || time.Since(start) != c.wantAfter {
				t.Errorf("%s: got %q, %v after %v; want %q after %v", c.name, answer.Reply, err, time.Since(start), c.wantReply, c.wantAfter)
			}
		})
	}
}

func TestAnEventWaitsUnderASecond(t *testing.T) {
	for name, daemonDoes := range map[string]func(net.Conn){
		"reads nothing":   func(net.Conn) {},
		"answers nothing": func(conn net.Conn) { _, _ = Read[Hello](bufio.NewReader(conn)) },
	} {
		synctest.Test(t, func(t *testing.T) {
			client, daemon := net.Pipe()
			go daemonDoes(daemon)
			start := time.Now()
			if _, err := (Call{}).tell(client); err != nil || time.Since(start) >= time.Second {
				t.Errorf("a daemon that %s: got %v after %v", name, err, time.Since(start))
			}
		})
	}
}
