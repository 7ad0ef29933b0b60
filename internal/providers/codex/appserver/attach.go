package appserver

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/coder/websocket"
	"github.com/rs/zerolog"

	"approvalbot/internal/clock"
	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

const (
	lookEvery = 500 * time.Millisecond
	// maxMessage is far above what a request may be, since the server also sends whole turns.
	maxMessage = 16 * wire.MaxPayload
)

// AttachmentKind is the kind of connection on which Attach reports the threads that it serves.
const AttachmentKind wire.Kind = "codex-attach"

// Attach keeps a connection to Codex's shared daemon, whenever one runs, until
// ctx ends. Its requests go to the socket of the data directory. With no
// CodexHome it returns at once. It follows CODEX_ATTACH as that changes in config.env.
func Attach(ctx context.Context, settings config.Settings, survey agent.Surveyor, log zerolog.Logger) {
	if settings.CodexHome == "" {
		return
	}
	socket := filepath.Join(settings.CodexHome, "app-server-control", "app-server-control.sock")
	for {
		// The link is resolved first, since its target is the shorter path.
		if target, err := filepath.EvalSymlinks(socket); err == nil {
			settings.CodexAttach = isWanted(settings)
			if settings.CodexAttach {
				attachOnce(ctx, target, settings, survey, log)
			}
		}
		if !clock.Sleep(ctx, lookEvery) {
			return
		}
	}
}

// isWanted reads CODEX_ATTACH again. A flag or a variable still comes first, and
// settings with a fault never switch it on.
func isWanted(settings config.Settings) bool {
	if settings.Transient == nil { // they were not loaded from anywhere
		return settings.CodexAttach
	}
	current, err := config.Load(settings.DataDir, settings.Transient())
	if err != nil {
		return settings.CodexAttach && current.CodexAttach
	}
	return current.CodexAttach
}

// leaveWhenUnwanted calls leave once CODEX_ATTACH is off, unless ctx ends first.
func leaveWhenUnwanted(ctx context.Context, settings config.Settings, leave func()) {
	for isWanted(settings) {
		if !clock.Sleep(ctx, lookEvery) {
			return
		}
	}
	leave()
}

func dial(ctx context.Context, socket string) (*websocket.Conn, error) {
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	defer transport.CloseIdleConnections()
	conn, _, err := websocket.Dial(ctx, "ws://localhost/", &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}})
	if err == nil {
		conn.SetReadLimit(maxMessage)
	}
	return conn, err
}

func websocketPeer(conn *websocket.Conn) *peer {
	return &peer{
		read: func(ctx context.Context) ([]byte, error) {
			_, data, err := conn.Read(ctx)
			return data, err
		},
		write: func(ctx context.Context, data []byte) error { return conn.Write(ctx, websocket.MessageText, data) },
	}
}

func attachOnce(ctx context.Context, socket string, settings config.Settings, survey agent.Surveyor, log zerolog.Logger) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	greeting, done := context.WithTimeout(ctx, 10*time.Second)
	defer done()
	conn, err := dial(greeting, socket)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	s := &session{peer: websocketPeer(conn), dataDir: settings.DataDir, survey: survey, name: rand.Text(), threads: map[string]*thread{}}
	if s.peer.initialize(greeting) != nil {
		return
	}
	s.daemon, err = wire.Attach(settings.DataDir, AttachmentKind)
	if err != nil {
		return
	}
	// If the daemon goes, so does this connection; the next one replays what is open.
	go func() {
		s.interruptWhenTold(ctx)
		cancel()
	}()
	go leaveWhenUnwanted(ctx, settings, func() {
		log.Info().Msg("leaving Codex's shared daemon, since CODEX_ATTACH is off")
		cancel()
	})
	log.Info().Msg("attached to Codex's shared daemon")
	err = s.run(ctx)
	cancel()
	s.asking.Wait()
	_ = s.daemon.Close()
	if !errors.Is(err, context.Canceled) {
		log.Info().Msg("Codex's shared daemon has gone; looking for the next")
	}
}
