package wire_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

func TestHelloKeepsItsBytes(t *testing.T) {
	var sent strings.Builder
	Check(wire.Write(&sent, wire.Hello{Version: 1, Kind: wire.Exec, Size: 2, Attended: true}))
	Equal(t, "line", sent.String(), `{"version":1,"kind":"exec","size":2,"attended":true}`+"\n")
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       error
	}{
		{"a hello", `{"version":1}` + "\n", nil},
		{"a newer release's key", `{"version":1,"later":[]}` + "\n", nil},
		{"longer than the buffer", `{"host":"` + strings.Repeat("a", 100) + `"}` + "\n", nil},
		{"past the limit", `{"host":"` + strings.Repeat("a", 5000) + `"}` + "\n", wire.ErrGarbled},
		{"not JSON", "Welcome\n", wire.ErrGarbled},
		{"cut off", `{"version":1}`, io.EOF},
	} {
		_, err := wire.Read[wire.Hello](bufio.NewReaderSize(strings.NewReader(c.text), 16))
		Equal(t, c.name, err, c.want)
	}
}

func TestReadPayload(t *testing.T) {
	for size, want := range map[int]int{0: 0, wire.MaxPayload: wire.MaxPayload, wire.MaxPayload + 1: 16 << 10} {
		payload, oversized, err := wire.ReadPayload(strings.NewReader(strings.Repeat("x", size)))
		Check(err)
		Equal(t, "bytes kept", len(payload), want)
		Equal(t, "oversized", oversized, size > wire.MaxPayload)
	}
}

func TestOneLockADirectory(t *testing.T) {
	dir := TempDir(t)
	lock := Must(wire.Acquire(dir))
	_, err := wire.Acquire(dir)
	Equal(t, "a second is refused", errors.Is(err, wire.ErrRunning), true)
	lock.Release()
	Must(wire.Acquire(dir)).Release()
}

// listen calls handle after each hello, and returns the data directory.
func listen(t *testing.T, handle func(net.Conn, *bufio.Reader)) string {
	dir := TempDir(t)
	lock := Must(wire.Acquire(dir))
	listener := Must(lock.Listen())
	var tasks sync.WaitGroup
	tasks.Go(func() {
		wire.Serve(listener, &tasks, func(conn net.Conn) func() {
			return func() {
				in := bufio.NewReader(conn)
				Must(wire.Read[wire.Hello](in))
				handle(conn, in)
			}
		})
	})
	t.Cleanup(func() {
		Check(listener.Close())
		tasks.Wait()
		lock.Release()
	})
	return dir
}

func TestCallRetriesOnlyARequestThatWaited(t *testing.T) {
	for _, c := range []struct {
		name, first, wantNote string
		wantErr               error
	}{
		{"answered", `{"waiting":true,"timeout_ms":60000}` + "\n" + `{"note":"first"}` + "\n", "first", nil},
		{"lost while waiting", `{"waiting":true,"timeout_ms":60000}` + "\n", "second", nil},
		{"lost before", "", "", wire.ErrNoDaemon},
		{"no daemon behind the socket", `{"unavailable":true}` + "\n", "", wire.ErrNoDaemon},
		{"garbled", "hello\n", "", wire.ErrGarbled},
	} {
		var connections atomic.Int32
		dir := listen(t, func(conn net.Conn, _ *bufio.Reader) {
			if connections.Add(1) == 1 {
				Must(io.WriteString(conn, c.first))
			} else {
				Check(wire.Write(conn, wire.Answer{Note: "second"}))
			}
		})
		answer, err := wire.Call{DataDir: dir, Retry: time.Minute}.Do(t.Context())
		Equal(t, c.name, answer.Note, c.wantNote)
		if !errors.Is(err, c.wantErr) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.wantErr)
		}
	}
}

type withdrawal string

func (w withdrawal) Error() string  { return string(w) }
func (w withdrawal) Reason() string { return string(w) }

func TestCancellingTellsTheDaemonWhy(t *testing.T) {
	told := make(chan wire.Update, 1)
	dir := listen(t, func(conn net.Conn, in *bufio.Reader) {
		Check(wire.Write(conn, wire.Answer{Waiting: true, TimeoutMS: 60_000}))
		told <- Must(wire.Read[wire.Update](in))
	})
	ctx, cancel := context.WithCancelCause(t.Context())
	_, err := wire.Call{DataDir: dir, OnWaiting: func(string) { cancel(withdrawal("done")) }}.Do(ctx)
	Equal(t, "error", err, error(withdrawal("done")))
	Equal(t, "update", <-told, wire.Update{Withdraw: "done"})
}

func TestADaemonOfAnotherVersionEndsTheCall(t *testing.T) {
	for _, note := range []string{
		"the client speaks protocol 2 and this approvalbot speaks 1; install the same release on both ends, and restart it",
		wire.Mismatch("the client", wire.Version+1).Error(),
	} {
		dir := listen(t, func(conn net.Conn, _ *bufio.Reader) { Check(wire.Write(conn, wire.Answer{Note: note})) })
		_, err := wire.Call{DataDir: dir, Hello: wire.Hello{Parks: true}, Payload: []byte("{}")}.Do(t.Context())
		Equal(t, note, err, wire.ErrOtherVersion)
	}
}
