// Package fakeapi is an in-process Telegram Bot API server on loopback, for the
// tests. A bot talks to it over HTTP, while the caller plays the
// people in the chats and the network in between.
//
// It is strict: it enforces Telegram's limits, rewrites text as Telegram does
// and refuses with Telegram's own words. It does not interpret parse modes,
// detect links in the bot's text, limit rates or apply group privacy mode.
//
// All methods of a Server are safe for concurrent use, and the functions passed
// to them may call back into it.
package fakeapi

import (
	"context"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// BotName is the username that getMe reports.
const BotName = "standin_approval_bot"

const botID = 7000000001

var errClosed = errors.New("fakeapi: the server is closed")

// A Server is Telegram as seen by one bot.
type Server struct {
	url, token  string
	http        *http.Server
	closed      <-chan struct{}
	stop        context.CancelFunc
	network     *network
	certificate *x509.Certificate
	portal      atomic.Pointer[string] // see Intercept

	injecting sync.Mutex // held while inject runs; never taken under mu

	mu         sync.Mutex
	inject     func(Call) Fault
	onSend     func(Message)
	calls      map[string]int
	revoked    bool
	webhook    string
	commands   []string
	chats      map[int64]*chat
	seen       map[int64]bool // users who have tapped or spoken anywhere
	posts      map[postKey]*post
	sent       []*Message // the bot's messages; an edit replaces the pointer
	nextChange *change
	queries    map[string]*query
	lastQuery  int64
	queue      queue
}

// Start serves on a free loopback port, with a fresh random token.
func Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("fakeapi: %w", err)
	}
	return StartOn(listener, Plain)
}

// StartOn is like Start, with a listener and a protocol of the caller's. Under
// TLS, the certificate is valid for 127.0.0.1 and for names.
func StartOn(listener net.Listener, protocol Protocol, names ...string) (*Server, error) {
	var secret [27]byte
	_, _ = rand.Read(secret[:]) // never fails
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		url:        "http://" + listener.Addr().String(),
		token:      fmt.Sprintf("%d:AA%.33s", int64(botID), base64.RawURLEncoding.EncodeToString(secret[:])),
		closed:     ctx.Done(),
		stop:       stop,
		network:    &network{Listener: listener, life: ctx},
		calls:      map[string]int{},
		chats:      map[int64]*chat{},
		seen:       map[int64]bool{},
		posts:      map[postKey]*post{},
		nextChange: newChange(),
		queries:    map[string]*query{},
		queue:      queue{nextID: firstUpdateID},
	}
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.serve),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute,
	}
	if protocol == Plain {
		go func() { _ = s.http.Serve(s.network) }() // ends with Close
		return s, nil
	}
	if err := s.secure(protocol, names); err != nil {
		stop()
		return nil, fmt.Errorf("fakeapi: make a certificate: %w", err)
	}
	s.url = "https://" + listener.Addr().String()
	go func() { _ = s.http.ServeTLS(s.network, "", "") }()
	return s, nil
}

// URL is the address to use in place of https://api.telegram.org.
func (s *Server) URL() string { return s.url }

// Token is the only token that the server accepts.
func (s *Server) Token() string { return s.token }

// Close drops every connection and ends every wait. It may be called twice.
func (s *Server) Close() {
	_ = s.http.Close() // can only fail to close the listener
	s.stop()
}

// Calls counts the requests that have arrived for a method, failed ones included.
func (s *Server) Calls(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[method]
}

// Commands returns the names in the latest setMyCommands, whatever its scope.
func (s *Server) Commands() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.commands)
}

// Revoke makes every call fail with 401 from now on, a waiting poll included.
func (s *Server) Revoke() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revoked = true
	s.queue.wake(unauthorized())
}

// SetWebhook acts as another program that claims the bot: polls fail with 409
// until the webhook is deleted or set to "". The URL is never contacted.
func (s *Server) SetWebhook(url string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.webhook = url
	if url != "" {
		s.queue.wake(conflict("terminated by setWebhook request"))
	}
}

// Forget drops all stored messages and answered queries, so that memory stays
// flat in a long run. Dropped messages cannot be edited; their ids are not reused.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.posts = map[postKey]*post{}
	s.sent = nil
	for id, q := range s.queries {
		if q.answered {
			delete(s.queries, id)
		}
	}
}
