package e2e

import (
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// tunnelTo is a proxy that takes whoever knows its password to one address.
func tunnelTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=" { // me:pw
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		server, err := net.Dial("tcp", address)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		client, _, err := http.NewResponseController(w).Hijack()
		Check(err)
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(server, client)
			_ = server.Close()
		}()
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}
}

// Only Linux takes a certificate from SSL_CERT_FILE.
func TestTheServiceUsesTheProxyOfSetup(t *testing.T) {
	t.Parallel()
	const loopback = "127.1" // a spelling that Go does not exempt from a proxy
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	proxy := httptest.NewServer(tunnelTo(listener.Addr().String()))
	t.Cleanup(proxy.Close)
	b := New(t)
	b.Telegram = Must(fakeapi.StartOn(listener, fakeapi.HTTP2, loopback))
	t.Cleanup(b.Telegram.Close)
	b.Telegram.AddChat(Operator.ID)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: b.Telegram.Certificate().Raw})
	b.Env = append(b.Env,
		"SSL_CERT_FILE="+Write(filepath.Join(b.Home, "trusted.pem"), string(certificate)),
		"TELEGRAM_API_URL=https://"+loopback+":1",
		"TELEGRAM_BOT_TOKEN="+b.Telegram.Token(),
		"HTTPS_PROXY="+proxy.URL)
	Contains(t, b.Run("doctor").Stdout, "407", "HTTPS_PROXY")

	b.Env = append(b.Env, "HTTPS_PROXY="+strings.Replace(proxy.URL, "//", "//me:pw@", 1))
	r := b.Run("setup", "--yes", "--no-service", "--agents", "claude")
	Equal(t, r.Stderr, r.Status, 0)

	b.Env = append(b.Env, "HTTPS_PROXY=")
	b.Serve()
	allow(t, b, "make")
	Contains(t, b.Run("doctor").Stdout, "the bot is @"+fakeapi.BotName)
}
