package fakeapi

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// A Protocol is how a Server is spoken to.
type Protocol int

// The protocols. Telegram's own server speaks HTTP2, and a self-hosted one Plain.
const (
	Plain Protocol = iota // HTTP/1.1 without TLS
	HTTP1                 // over TLS
	HTTP2                 // over TLS
)

// secure has the server speak TLS, with a fresh certificate for loopback and for names.
func (s *Server) secure(protocol Protocol, names []string) error {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		DNSNames:    names,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
	}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return err
	}
	s.http.TLSConfig = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{encoded}, PrivateKey: private}}}
	s.http.Protocols = new(http.Protocols)
	s.http.Protocols.SetHTTP1(protocol == HTTP1)
	s.http.Protocols.SetHTTP2(protocol == HTTP2)
	s.certificate, err = x509.ParseCertificate(encoded)
	return err
}

// Certificate returns what a client must trust, or nil without TLS.
func (s *Server) Certificate() *x509.Certificate { return s.certificate }

// Silence has every open connection lose all that is sent on it, in both
// directions and without closing, as after a change of network. New ones work.
func (s *Server) Silence() { s.network.silences.Add(1) }

// Intercept answers every call with 200 and body, as a network's sign-in page
// does. An empty body ends that.
func (s *Server) Intercept(body string) {
	s.portal.Store(&body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.wake(nil)
}

// intercepted reports whether it has answered in the Bot API's place.
func (s *Server) intercepted(w http.ResponseWriter) bool {
	body := s.portal.Load()
	if body == nil || *body == "" {
		return false
	}
	_, _ = w.Write([]byte(*body)) // fails only if the client has left
	return true
}

// A network is a listener whose connections can go silent.
type network struct {
	net.Listener
	life     context.Context
	silences atomic.Int64
}

func (n *network) Accept() (net.Conn, error) {
	conn, err := n.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, network: n, silencesBefore: n.silences.Load()}, nil
}

type connection struct {
	net.Conn
	network        *network
	silencesBefore int64
}

func (c *connection) silent() bool { return c.network.silences.Load() > c.silencesBefore }

func (c *connection) Read(p []byte) (int, error) {
	for {
		n, err := c.Conn.Read(p)
		if !c.silent() {
			return n, err
		}
		if err != nil {
			return 0, err
		}
	}
}

func (c *connection) Write(p []byte) (int, error) {
	if c.silent() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// Close leaves a silent connection open until the server closes: the client would notice.
func (c *connection) Close() error {
	if !c.silent() {
		return c.Conn.Close()
	}
	context.AfterFunc(c.network.life, func() { _ = c.Conn.Close() })
	return nil
}
