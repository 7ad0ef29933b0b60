// Package hub joins machines to one daemon over OpenSSH, which does all of the
// authentication and encryption. Each connection to a machine's socket becomes a
// stream of one lasting link, and the relay names its host to the daemon before
// any byte of the client's.
package hub

import (
	"bufio"
	"errors"
	"io"
	"net"
	"time"

	"github.com/hashicorp/yamux"

	"approvalbot/internal/wire"
)

const (
	// A silent link is given up after at most pingEvery + pingPatience.
	pingEvery    = 2 * time.Second
	pingPatience = 5 * time.Second
	// maxStreams is what connect keeps to. A relay drops a client that has twice as many.
	maxStreams = 512
)

// A pipe is the two ends of a process's input and output.
type pipe struct {
	io.Reader
	io.WriteCloser
	peerRelease string // as a connecting machine gives it
}

var errNoise = errors.New("something other than approvalbot's relay answered; pin the key on the hub with the line from approvalbot relay --host NAME --key FILE, and keep that account's shell start-up files from printing")

// greet exchanges protocol versions and releases, and returns the rest of the link.
func greet(peer, ownRelease string, in io.Reader, out io.WriteCloser) (pipe, error) {
	buffered := bufio.NewReaderSize(in, 32<<10)
	_ = wire.Write(out, wire.Hello{Version: wire.Version, Kind: wire.Relay, Release: ownRelease}) // the answer decides
	hello, err := wire.Read[wire.Hello](buffered)
	switch {
	case errors.Is(err, wire.ErrGarbled):
		err = errNoise
	case err == nil && hello.Version != wire.Version:
		err = wire.Mismatch(peer, hello.Version)
	}
	return pipe{Reader: buffered, WriteCloser: out, peerRelease: hello.Release}, err
}

func linkConfig() *yamux.Config {
	c := yamux.DefaultConfig()
	c.KeepAliveInterval = pingEvery
	c.ConnectionWriteTimeout = pingPatience
	c.StreamCloseTimeout = pingPatience
	c.LogOutput = io.Discard
	return c
}

// splice carries one connection until the daemon's side has ended it. The end
// of the client's input is passed on, since that is what cancels a request.
func splice(client, daemon net.Conn, endInput func() error) {
	go func() {
		_, _ = io.Copy(daemon, client)
		_ = endInput()
	}()
	_, _ = io.Copy(client, daemon)
	_ = daemon.Close()
}
