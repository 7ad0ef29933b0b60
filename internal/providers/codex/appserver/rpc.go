// Package appserver is a client of Codex's app-server. Attach carries the
// server's requests to the daemon, and sends back only what the daemon returns.
package appserver

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A message is a request, a notification or a response. The two sides number
// their requests alike, so the method tells them apart.
type message struct {
	ID     jsontext.Value `json:"id,omitzero"`
	Method string         `json:"method,omitzero"`
	Params jsontext.Value `json:"params,omitzero"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  jsontext.Value `json:"error,omitzero"`
}

// A peer is one connection to an app-server.
type peer struct {
	read  func(context.Context) ([]byte, error)
	write func(context.Context, []byte) error

	mu      sync.Mutex
	last    int
	pending map[string]func(message)
}

func (p *peer) send(ctx context.Context, m message) error {
	encoded, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return p.write(ctx, encoded)
}

// call sends a request. done runs on the goroutine that reads, in the order of the stream.
func call[Params any](ctx context.Context, p *peer, method string, params Params, done func(message)) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	p.mu.Lock()
	p.last++
	id := fmt.Sprint(p.last)
	if p.pending == nil {
		p.pending = map[string]func(message){}
	}
	p.pending[id] = done
	p.mu.Unlock()
	return p.send(ctx, message{ID: jsontext.Value(id), Method: method, Params: encoded})
}

// next reads one message. A response goes to its caller; anything else is returned.
func (p *peer) next(ctx context.Context) (message, error) {
	data, err := p.read(ctx)
	var m message
	if err != nil || json.Unmarshal(data, &m) != nil { // what cannot be read is left unanswered
		return message{}, err
	}
	if m.Method != "" {
		return m, nil
	}
	p.mu.Lock()
	done := p.pending[string(m.ID)]
	delete(p.pending, string(m.ID))
	p.mu.Unlock()
	if done != nil {
		done(m)
	}
	return message{}, nil
}

// await makes a call and reads until its result, dropping all else.
func await[Params any](ctx context.Context, p *peer, method string, params Params) (jsontext.Value, error) {
	var response *message
	err := call(ctx, p, method, params, func(m message) { response = &m })
	for err == nil && response == nil {
		_, err = p.next(ctx)
	}
	if err != nil {
		return nil, err
	}
	if response.Error != nil {
		return nil, errors.New("codex refused " + method)
	}
	return response.Result, nil
}

func (p *peer) initialize(ctx context.Context) error {
	const params = `{"clientInfo":{"name":"approvalbot","version":"1"},"capabilities":{"experimentalApi":true}}`
	if _, err := await(ctx, p, "initialize", jsontext.Value(params)); err != nil {
		return err
	}
	return p.send(ctx, message{Method: "initialized"})
}
