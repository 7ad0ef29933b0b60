package gate_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/client/gate"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

// unstartable is a command that reaches the kernel and is turned away there, so
// that a run does not replace the test.
func unstartable(t *testing.T) gate.Command {
	path := Write(filepath.Join(TempDir(t), "program"), "no format")
	Check(os.Chmod(path, 0o700))
	return gate.Command{Args: []string{path}, Stdin: true}
}

func TestOnlyTheOriginalRunsAndOnlyOnce(t *testing.T) {
	b, command := Start(t), unstartable(t)
	asked := make(chan *gate.ApprovedCommand)
	go func() { asked <- Must(gate.Ask(t.Context(), b.Dir, command)) }()
	b.Tap(b.Card("program"), "Allow once")
	approved := <-asked

	copied, decoded := *approved, new(gate.ApprovedCommand)
	Check(json.Unmarshal([]byte(`{"self":{},"used":false}`), decoded)) //nolint:staticcheck // that nothing can be decoded is the point
	for name, c := range map[string]*gate.ApprovedCommand{"nil": nil, "zero": {}, "decoded": decoded, "copy": &copied} {
		Equal(t, name, gate.Run(c), gate.ErrNotApproved)
	}
	Lacks(t, fmt.Sprintf("%+v %#v", approved, approved), "program")
	command.Args[0] = "changed\x00" // the kernel would call this invalid
	Equal(t, "the first use reaches the kernel", errors.Is(gate.Run(approved), syscall.ENOEXEC), true)
	Equal(t, "second use", gate.Run(approved), gate.ErrNotApproved)
}

func TestAllowMustEchoNonceAndDigest(t *testing.T) {
	for name, spoil := range map[string]func(*argv.Reply){
		"":             func(*argv.Reply) {},
		"other nonce":  func(r *argv.Reply) { r.Nonce += "x" },
		"other digest": func(r *argv.Reply) { r.Digest[0]++ },
		"empty":        func(r *argv.Reply) { *r = argv.Reply{} },
	} {
		dir := TempDir(t)
		listener := Must(net.Listen("unix", Must(wire.SocketPath(dir))))
		go wire.Serve(listener, new(sync.WaitGroup), func(conn net.Conn) func() {
			return func() {
				in := bufio.NewReader(conn)
				payload := make([]byte, Must(wire.Read[wire.Hello](in)).Size)
				Must(io.ReadFull(in, payload))
				reply := argv.Reply{Nonce: requests.Bare(argv.Read(payload)).Session, Digest: action.Digest(payload)}
				spoil(&reply)
				Check(wire.Write(conn, wire.Answer{Reply: Must(json.Marshal(reply))}))
			}
		})
		approved, err := gate.Ask(t.Context(), dir, unstartable(t))
		Equal(t, name+" approved", approved != nil, name == "")
		Equal(t, name+" refused", errors.Is(err, gate.ErrNotApproved), name != "")
		Check(listener.Close())
	}
}
