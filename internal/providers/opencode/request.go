package opencode

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

// Read reads any payload of the plugin.
func Read(data []byte, scene snapshot.Scene) (approval.Input, error) {
	p, err := parse(data)
	if err != nil {
		return approval.Input{}, err
	}
	var r *approval.Request
	switch p.name {
	case permissionAsked:
		r, err = readPermission(p, scene)
	case questionAsked:
		r, err = readQuestions(p, scene)
	default:
		return approval.Input{Event: p.event().report()}, nil
	}
	return approval.Input{Request: r}, err
}

func readPermission(p *payload, scene snapshot.Scene) (*approval.Request, error) {
	a, err := askOf(p)
	if err != nil {
		return nil, err
	}
	b := p.snapshot(a.tool(), a.directory(), scene)
	a.describe(b)
	r, err := p.request(b, scene)
	if err == nil && a.hasCall {
		r.Repeat = a.repeat()
	}
	return r, err
}

// repeat digests all of an ask but its ids, and the prose that explains a command.
func (a *ask) repeat() []byte {
	input := a.input
	metadata := a.metadata
	if a.tool() == snapshot.Bash {
		input = input.Without("description")
		metadata = metadata.Without("description")
	}
	return approval.Digest(fmt.Appendf(nil, "%q %q %q %q %s %s", a.base, a.permission, a.patterns, a.toolName, input.Canonical(), metadata.Canonical()))
}

func readQuestions(p *payload, scene snapshot.Scene) (*approval.Request, error) {
	b := p.snapshot(snapshot.Question, p.base, scene)
	for _, q := range p.questions() {
		b.Ask(q.Get("question").Text(), snapshot.Options(q.Get("options")), q.Get("multiple").IsTrue())
	}
	return p.request(b, scene)
}

func (p *payload) questions() (all []strictjson.Object) {
	for item := range p.body.Get("questions").Items() {
		all = append(all, item.Members())
	}
	return all
}

func (p *payload) snapshot(tool snapshot.Tool, directory string, scene snapshot.Scene) *snapshot.Builder {
	b := snapshot.New(Provider, tool, directory, scene)
	b.Bound(p.session(), p.parent())
	if p.parent() != "" {
		b.Subagent(p.Get("session").Get("agent").Text())
	}
	return b
}

func (p *payload) request(b *snapshot.Builder, scene snapshot.Scene) (*approval.Request, error) {
	s, err := b.Build()
	if err != nil {
		return nil, err
	}
	return &approval.Request{
		Source:    source(p.Get("run").Text(), p.session(), p.parent()),
		Canonical: p.Canonical(),
		Snapshot:  s,
		Raced:     true,
		Live:      scene.InTerminal,
	}, nil
}

// A reply is what the plugin passes to OpenCode.
type reply struct {
	Reply   string     `json:"reply,omitzero"`
	Message string     `json:"message,omitzero"` // without one, a reject would end the turn
	Answers [][]string `json:"answers,omitzero"`
}

// Reply returns what the hook prints for a verdict. Nothing leaves OpenCode's own prompt standing.
func Reply(r *approval.Request, v approval.Verdict) []byte {
	switch {
	case v.Denies():
		return reply{Reply: "reject", Message: v.Denial()}.line()
	case !v.Grant.Spend(r):
		return nil
	case r.Snapshot.Tool == snapshot.Question:
		return answer(r, v.Answers)
	}
	return reply{Reply: "once"}.line()
}

// answer gives the answers in OpenCode's own labels.
func answer(r *approval.Request, answers []approval.Answer) []byte {
	p, err := parse(r.Canonical)
	if err != nil || len(p.questions()) != len(answers) {
		return nil
	}
	var labels [][]string
	for i, q := range p.questions() {
		labels = append(labels, answers[i].Labels(snapshot.Options(q.Get("options"))))
	}
	return reply{Answers: labels}.line()
}

func (r reply) line() []byte {
	encoded, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil
	}
	return append(encoded, '\n')
}
