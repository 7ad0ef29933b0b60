package payload

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

type question struct {
	id, text string
	options  []snapshot.Option
	secret   bool
}

func appQuestions(params strictjson.Object) (all []question) {
	for item := range params.Get("questions").Items() {
		o := item.Members()
		all = append(all, question{o.Get("id").Text(), o.Get("question").Text(), snapshot.Options(o.Get("options")), o.Get("isSecret").IsTrue()})
	}
	return all
}

// AppAnswer returns the encoded AppReply for a verdict. Nothing leaves the
// request open at the terminal.
func AppAnswer(r *approval.Request, v approval.Verdict) []byte {
	a, err := parseApp(r.Canonical)
	allowed := v.Grant.Spend(r)
	if err != nil || !allowed && v.Ending != approval.Denied {
		return nil
	}
	yes, no := `{"decision":"accept"}`, `{"decision":"decline"}`
	switch a.method {
	case permissionsMethod:
		yes, no = fmt.Sprintf(`{"permissions":%s,"scope":"turn"}`, a.params.Get("permissions").Raw()), `{"permissions":{}}`
	case elicitationMethod:
		yes, no = `{"action":"accept","content":{}}`, `{"action":"decline"}`
	case questionMethod:
		yes, no = answers(appQuestions(a.params), v.Answers), `{"answers":{}}`
	}
	reply := AppReply{Result: jsontext.Value(no)}
	if allowed {
		reply.Result = jsontext.Value(yes)
	} else if v.Reason != "" {
		reply.Steer = v.Denial()
	}
	encoded, err := json.Marshal(reply, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil
	}
	return encoded
}

func answers(questions []question, given []approval.Answer) string {
	type answer struct {
		Answers []string `json:"answers"`
	}
	byID := map[string]answer{}
	for i, q := range questions[:min(len(questions), len(given))] {
		byID[q.id] = answer{given[i].Labels(q.options)}
	}
	encoded, _ := json.Marshal(byID) // the texts came from valid JSON
	return fmt.Sprintf(`{"answers":%s}`, encoded)
}
