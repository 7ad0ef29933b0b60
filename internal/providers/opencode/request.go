package opencode

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

// Read reads any payload of the plugin.
func Read(data []byte) (action.Input, error) {
	p, err := parse(data)
	if err != nil {
		return action.Input{}, err
	}
	var r *action.Action
	switch p.name {
	case permissionAsked:
		r, err = readPermission(p)
	case questionAsked:
		r = readQuestions(p)
	default:
		return action.Input{Event: p.event().report()}, nil
	}
	return action.Input{Action: r}, err
}

func readPermission(p *payload) (*action.Action, error) {
	a, err := askOf(p)
	if err != nil {
		return nil, err
	}
	b := p.start(a.tool(), a.directory())
	b.ToolName = a.ruleName()
	a.describe(b)
	if a.hasCall {
		b.Repeat = a.repeat()
	}
	if a.hasCall && a.permission == "external_directory" {
		b.Attempt = a.attempt(either(either(p.body, "tool", "source").Members(), "callID", "id").Text())
	}
	return b, nil
}

// repeat digests all of an ask but its ids, and the prose that explains a command.
func (a *ask) repeat() []byte {
	input := a.input
	metadata := a.metadata
	if a.tool() == action.Bash {
		input = input.Without("description")
		metadata = metadata.Without("description")
	}
	return action.Digest(fmt.Appendf(nil, "%q %q %q %q %s %s", a.base, a.permission, a.patterns, a.toolName, input.Canonical(), metadata.Canonical()))
}

func readQuestions(p *payload) *action.Action {
	b := p.start(action.Question, p.base)
	for _, q := range p.questions() {
		b.Ask(q.Get("question").Text(), action.Options(q.Get("options")), q.Get("multiple").IsTrue())
	}
	return b
}

func (p *payload) questions() (all []strictjson.Object) {
	for item := range p.body.Get("questions").Items() {
		all = append(all, item.Members())
	}
	return all
}

func (p *payload) start(tool action.Tool, directory string) *action.Action {
	b := action.New(source(p.Get("run").Text(), p.session(), p.parent()), tool, directory)
	b.Bound(p.session())
	b.Canonical = p.Canonical()
	b.Raced = true
	if p.parent() != "" {
		b.SubagentType = p.Get("session").Get("agent").Text()
	}
	return b
}

// A reply is what the plugin passes to OpenCode.
type reply struct {
	Reply   string     `json:"reply,omitzero"`
	Message string     `json:"message,omitzero"` // without one, a reject would end the turn
	Answers [][]string `json:"answers,omitzero"`
	Stop    bool       `json:"stop,omitzero"` // the plugin is to interrupt the session
}

// Reply returns what the hook prints for a verdict. Nothing leaves OpenCode's own prompt standing.
func Reply(r action.Prompt, v action.Verdict) []byte {
	switch {
	case v.Stops:
		return stop(v.Denial)
	case v.Denies():
		return refuse(v.Denial)
	case !v.Allows():
		return nil
	case r.Tool == action.Question:
		return answer(r, v.Answers())
	}
	return reply{Reply: "once"}.line()
}

func refuse(reason string) []byte { return reply{Reply: "reject", Message: reason}.line() }

func stop(reason string) []byte { return reply{Reply: "reject", Message: reason, Stop: true}.line() }

// answer gives the answers in OpenCode's own labels.
func answer(r action.Prompt, answers []action.Answer) []byte {
	p, err := parse(r.Canonical)
	if err != nil || len(p.questions()) != len(answers) {
		return nil
	}
	var labels [][]string
	for i, q := range p.questions() {
		labels = append(labels, answers[i].Labels(action.Options(q.Get("options"))))
	}
	return reply{Answers: labels}.line()
}

func (r reply) line() []byte {
	encoded, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return append(encoded, '\n')
}
