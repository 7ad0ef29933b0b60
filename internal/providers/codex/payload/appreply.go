package payload

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

type question struct {
	id, text string
	options  []action.Option
	secret   bool
}

func appQuestions(params strictjson.Object) (all []question) {
	for item := range params.Get("questions").Items() {
		o := item.Members()
		all = append(all, question{
			id:      o.Get("id").Text(),
			text:    o.Get("question").Text(),
			options: action.Options(o.Get("options")),
			secret:  o.Get("isSecret").IsTrue(),
		})
	}
	return all
}

// AppAnswer returns the encoded AppReply for a verdict. Nothing leaves the
// request open at the terminal.
func AppAnswer(r action.Prompt, v action.Verdict) []byte {
	a, err := parseApp(r.Canonical)
	if err != nil {
		return nil
	}
	var reply AppReply
	switch {
	case v.Allows():
		reply.Result = jsontext.Value(a.acceptance(v.Answers()))
	case v.Denies():
		reply.Result = jsontext.Value(a.refusal())
		if v.HasReason && !v.Stops { // a stop brings its own reason
			reply.Steer = v.Denial
		}
	default:
		return nil
	}
	encoded, err := json.Marshal(reply, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil
	}
	return encoded
}

func (a appRequest) acceptance(given []action.Answer) string {
	switch a.method {
	case permissionsMethod:
		return fmt.Sprintf(`{"permissions":%s,"scope":"turn"}`, a.params.Get("permissions").Raw())
	case elicitationMethod:
		return `{"action":"accept","content":{}}`
	case questionMethod:
		return answers(appQuestions(a.params), given)
	}
	return `{"decision":"accept"}`
}

func (a appRequest) refusal() string {
	switch a.method {
	case permissionsMethod:
		return `{"permissions":{}}`
	case elicitationMethod:
		return `{"action":"decline"}`
	case questionMethod:
		return `{"answers":{}}`
	}
	return `{"decision":"decline"}`
}

func answers(questions []question, given []action.Answer) string {
	type answer struct {
		Answers []string `json:"answers"`
	}
	byID := map[string]answer{}
	for i, q := range questions[:min(len(questions), len(given))] {
		byID[q.id] = answer{Answers: given[i].Labels(q.options)}
	}
	encoded, _ := json.Marshal(byID) // the texts came from valid JSON
	return fmt.Sprintf(`{"answers":%s}`, encoded)
}
