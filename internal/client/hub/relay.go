package hub

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/yamux"

	"approvalbot/internal/config/admission"
	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/safefile"
	"approvalbot/internal/wire"
)

// maxRelays bounds the memory that one key can take. It leaves room for links that are dead but not yet given up.
const maxRelays = 8

const (
	maxName      = 64
	nameAlphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
)

var errTooManyRelays = fmt.Errorf("the hub has %d links under this machine's name, which is the limit; give each machine a key and a name of its own", maxRelays)

// CheckName refuses a host name that a card could not show plainly.
func CheckName(name string) error {
	fits := name != "" && len(name) <= maxName
	plain := strings.Trim(name, nameAlphabet) == "" && !strings.HasPrefix(name, "-")
	if !fits || !plain {
		return errors.New("--host takes the machine's name for cards: up to 64 letters, digits, dots, dashes and underscores")
	}
	return nil
}

// Relay serves one machine's link, as host, until it ends. Its caller must then
// exit, which cancels that machine's requests.
func Relay(dataDir, host string, in io.Reader, out io.WriteCloser) error {
	if err := admission.Check(dataDir, host); err != nil {
		return err
	}
	slot, err := takeSlot(dataDir, host)
	if err != nil {
		return err
	}
	defer func() { _ = slot.Close() }()
	// Pings start only after the greeting, and a read of stdin takes no deadline.
	var link pipe
	greeted := make(chan error, 1)
	go func() {
		var err error
		link, err = greet("the connecting machine", "", in, out)
		greeted <- err
	}()
	select {
	case err := <-greeted:
		if err != nil {
			return err
		}
	case <-time.After(greetTime):
		return errors.New("the connecting machine sent no greeting; run approvalbot connect there")
	}
	session, err := yamux.Server(link, linkConfig())
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	hello := wire.Hello{Version: wire.Version, Kind: wire.Link, Host: host, Release: plainRelease(link.peerRelease), Since: time.Now().Unix()}
	ended := make(chan error, 2)
	go func() { ended <- stayAnnounced(ctx, dataDir, hello) }()
	go func() { ended <- relayAll(dataDir, host, session) }()
	err = <-ended
	if errors.Is(err, admission.ErrDropped) {
		drain(session)
	}
	return err
}

// drain gives the daemon's last answers a moment to reach the clients that wait for them.
func drain(session *yamux.Session) {
	deadline := time.Now().Add(2 * time.Second)
	for session.NumStreams() > 0 && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
	}
}

func relayAll(dataDir, host string, session *yamux.Session) error {
	for {
		stream, err := session.Accept()
		if err != nil {
			return nil
		}
		if session.NumStreams() > 2*maxStreams {
			return fmt.Errorf("this machine has more than %d connections open, which is the limit", 2*maxStreams)
		}
		daemon, err := wire.Dial(dataDir) // here, so that the daemon gets the streams in their order
		if err != nil {
			go refuse(stream)
			continue
		}
		go relayOne(host, stream, daemon)
	}
}

// takeSlot locks one of a host's maxRelays files. The system frees it however the relay ends.
func takeSlot(dataDir, host string) (io.Closer, error) {
	dir, err := safefile.Open(filepath.Join(dataDir, admission.SlotsDirectory), safefile.Options{Create: true})
	if err != nil {
		return nil, fmt.Errorf("on the hub, %w", err)
	}
	defer dir.Close()
	for i := range maxRelays {
		slot, err := dir.TryLock(admission.SlotName(host, i))
		if err == nil {
			return slot, nil
		}
		if !errors.Is(err, safefile.ErrLocked) {
			return nil, fmt.Errorf("on the hub, %w", err)
		}
	}
	return nil, errTooManyRelays
}

func refuse(stream net.Conn) {
	_ = wire.Write(stream, wire.Answer{Unavailable: true, Note: "the hub's daemon does not answer; run approvalbot doctor there"})
	_ = stream.Close()
}

func relayOne(host string, stream net.Conn, daemon *net.UnixConn) {
	defer func() { _ = stream.Close() }()
	if wire.Write(daemon, wire.Hello{Version: wire.Version, Kind: wire.Relay, Host: host}) != nil {
		_ = daemon.Close()
		return
	}
	splice(stream, daemon, daemon.CloseWrite)
}

// KeyLine returns the line for authorized_keys that lets a public key be host
// to the daemon of dataDir, and do nothing else.
func KeyLine(program, dataDir, host, publicKey string) (string, error) {
	command := shellquote.Join(program, "relay", "--host", host, "--data-dir", dataDir)
	if strings.ContainsAny(command, "\r\n") {
		return "", errors.New("a path holds a line break, which authorized_keys cannot; move the program or the data directory")
	}
	kind, encoded, ok := parsePublicKey(publicKey)
	if !ok {
		return "", errors.New("that is not one OpenSSH public key; give the .pub file that ssh-keygen made")
	}
	return fmt.Sprintf(`restrict,command="%s" %s %s approvalbot-%s`, strings.ReplaceAll(command, `"`, `\"`), kind, encoded, host), nil
}

// parsePublicKey returns the type and the base64 of the one key in a .pub file.
func parsePublicKey(text string) (kind, encoded string, ok bool) {
	text = strings.TrimSpace(bom.Trim(text))
	fields := strings.Fields(text)
	if len(fields) < 2 || strings.Contains(text, "\n") {
		return "", "", false
	}
	kind, encoded = fields[0], fields[1]
	key, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(key) < 4 {
		return "", "", false
	}
	// A key starts with its own type, after four bytes of length.
	return kind, encoded, strings.HasPrefix(string(key[4:]), kind)
}
