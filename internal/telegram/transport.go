package telegram

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"approvalbot/internal/wire"
)

// A connection that has gone silent is given up within pollDeadline. That leaves
// time to dial again and hear a tap within 20 s.
const (
	pingAfter    = pollTime + time.Second // a healthy poll needs no ping
	pingDeadline = 4 * time.Second
	pollDeadline = pingAfter + pingDeadline + time.Second
)

func newTransport(proxy *url.URL) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 8
	transport.MaxConnsPerHost = wire.MaxOutgoing() // HTTP/1.1 needs one for each call on the wire
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingDeadline}
	transport.IdleConnTimeout = pollDeadline // HTTP/1.1 has no ping to test an idle connection with

	choose := proxyRules(proxy).ProxyFunc()
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return choose(request.URL) }
	transport.OnProxyConnectResponse = checkTunnel
	return transport
}

// proxyRules are the environment's, with proxy in place of its HTTPS_PROXY.
// Loopback, and the hosts in NO_PROXY, are always reached directly.
func proxyRules(proxy *url.URL) *httpproxy.Config {
	rules := httpproxy.FromEnvironment()
	if proxy != nil {
		rules.HTTPSProxy = proxy.String()
	}
	return rules
}

// checkTunnel names a proxy's refusal by its number alone: its words could echo the password.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return &Fault{Kind: Unreachable, cause: "the proxy wants another user name or password, 407"}
	}
	return &Fault{Kind: Unreachable, cause: fmt.Sprint("the proxy answers ", response.StatusCode)}
}

// A caller makes the library's requests. It bounds and judges polls, which the
// library does not. Every other call lasts as long as its context.
type caller struct {
	http   *http.Client
	health *health
}

func newCaller(transport *http.Transport, h *health) caller {
	// The token is in the path, so no redirect is followed.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return caller{http: &http.Client{Transport: transport, CheckRedirect: stay}, health: h}
}

func (c caller) Do(request *http.Request) (*http.Response, error) {
	do := c.http.Do
	if strings.HasSuffix(request.URL.Path, "/getUpdates") {
		do = c.poll
	}
	response, err := do(request)
	if err != nil {
		c.http.CloseIdleConnections() // what killed this connection may have killed those
	}
	return response, err
}

func (c caller) poll(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), pollDeadline)
	defer cancel()
	response, err := c.http.Do(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))

	var reply pollReply
	switch {
	case json.Unmarshal(body, &reply) != nil:
		return nil, foreignReply()
	case reply.ErrorCode != 0 && !reply.OK: // a refusal, which the library reads
		return response, nil
	case !reply.isBatch():
		return nil, foreignReply()
	}
	c.health.polled()
	return response, nil
}

// A pollReply is as much of the answer to a poll as tells it from another server's.
type pollReply struct {
	OK        bool           `json:"ok"`
	ErrorCode int            `json:"error_code"`
	Updates   []updateNumber `json:"result"`
}

type updateNumber struct {
	ID int64 `json:"update_id"`
}

func (r pollReply) isBatch() bool {
	return r.OK && r.Updates != nil && !slices.Contains(r.Updates, updateNumber{})
}
