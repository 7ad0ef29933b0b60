package opencode

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

// The events that take an answer.
const (
	permissionAsked = "permission.asked"
	questionAsked   = "question.asked"
)

// A payload is one of OpenCode's events, to which the plugin has added the members
// "directory", "home", "run", "session" and, for a prompt, "calls".
type payload struct {
	strictjson.Object
	name string
	body strictjson.Object
	base string // the directory that OpenCode works in
}

func parse(data []byte) (*payload, error) {
	o, err := strictjson.ParseObject(data)
	if err != nil {
		return nil, err
	}
	p := &payload{
		Object: o,
		name:   o.Get("type").Text(),
		base:   cmp.Or(o.Get("directory").Text(), o.Get("location").Get("directory").Text()),
	}
	if p.name == "" {
		return nil, errors.New(`"type" is missing; pass one of OpenCode's events unchanged`)
	}
	p.body, err = either(o, "properties", "data").Object()
	if err != nil {
		return nil, fmt.Errorf(`in "properties" or "data": %w`, err)
	}
	return p, nil
}

// either returns a member by its name in OpenCode 1, or else by that in OpenCode 2.
func either(o strictjson.Object, first, second string) strictjson.Value {
	if value := o.Get(first); !value.IsNull() {
		return value
	}
	return o.Get(second)
}

// isRequest reports whether data, which may be broken or cut off, began as a prompt.
func isRequest(data []byte) bool {
	name := strictjson.Peek(data, "type")
	return name == permissionAsked || name == questionAsked
}

func (p *payload) session() string {
	return cmp.Or(p.body.Get("sessionID").Text(), p.body.Get("form").Get("sessionID").Text(), p.body.Get("info").Get("id").Text())
}

func (p *payload) parent() string { return p.Get("session").Get("parentID").Text() }

// source counts a subagent, which has a session of its own, to its parent's. A session
// that is resumed in another run is a new one. The run comes first, since a card shows a name's end.
func source(run, session, parent string) action.Source {
	if parent == "" {
		return action.Source{Provider: Provider, Session: run + session}
	}
	return action.Source{Provider: Provider, Session: run + parent, Agent: session}
}

// isLine2 reports whether OpenCode 2 sent the event.
func (p *payload) isLine2() bool { return p.Get("properties").IsNull() }

// absolute joins a path as OpenCode does: in a relative one, ".." undoes the name before it, even a link's.
func (p *payload) absolute(name string) string {
	if name == "" || path.IsAbs(name) {
		return name
	}
	return path.Join(p.base, name)
}

// resolve is absolute for a path that the model wrote. OpenCode 2 also expands ~, and cleans every path.
func (p *payload) resolve(name string) string {
	if name == "" || !p.isLine2() {
		return p.absolute(name)
	}
	if name != "~" && !strings.HasPrefix(name, "~/") {
		return path.Clean(p.absolute(name))
	}
	if home := p.Get("home").Text(); home != "" {
		return path.Join(home, name[1:])
	}
	return name
}
