package claude

import (
	"strings"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

type question struct {
	text    string
	options []action.Option
	several bool
}

func questions(input strictjson.Object) (all []question) {
	for item := range input.Get("questions").Items() {
		o := item.Members()
		all = append(all, question{
			text:    o.Get("question").Text(),
			options: action.Options(o.Get("options")),
			several: o.Get("multiSelect").IsTrue(),
		})
	}
	return all
}

// distinct reports whether the questions can be answered: Claude keys answers by their text.
func distinct(all []question) bool {
	seen := map[string]bool{"": true}
	for _, q := range all {
		if seen[q.text] {
			return false
		}
		seen[q.text] = true
	}
	return true
}

// answered returns the input with the answers added, in Claude's own labels.
func answered(input strictjson.Object, answers []action.Answer) []byte {
	byQuestion := map[string]string{}
	for i, q := range questions(input) {
		if i < len(answers) {
			byQuestion[q.text] = strings.Join(answers[i].Labels(q.options), ", ")
		}
	}
	encoded, _ := json.Marshal(byQuestion) // the texts came from valid JSON
	value, _ := strictjson.Parse(encoded)
	return append(input.Without("answers"), strictjson.Member{Name: "answers", Value: value}).Canonical()
}
