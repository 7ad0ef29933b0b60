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
	lastID  int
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
	id := p.expect(done)
	return p.send(ctx, message{ID: jsontext.Value(id), Method: method, Params: encoded})
}

// expect returns the id for a new call, whose response is to go to done.
func (p *peer) expect(done func(message)) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pending == nil {
		p.pending = map[string]func(message){}
	}
	p.lastID++
	id := fmt.Sprint(p.lastID)
	p.pending[id] = done
	return id
}

// takePending returns, once, the function that waits for a response.
func (p *peer) takePending(id string) func(message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	done := p.pending[id]
	delete(p.pending, id)
	return done
}

// next reads one message. A response goes to its caller; anything else is returned.
func (p *peer) next(ctx context.Context) (message, error) {
	data, err := p.read(ctx)
	if err != nil {
		return message{}, err
	}
	var m message
	if json.Unmarshal(data, &m) != nil { // what cannot be read is left unanswered
		return message{}, nil
	}
	if m.Method != "" {
		return m, nil
	}
	if done := p.takePending(string(m.ID)); done != nil {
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
