package render_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "approvalbot/test/kit"
)

type corpusCase struct {
	ID, Command string
	Hide, Show  []string
}

func corpus(file string) (cases []corpusCase) {
	for line := range strings.Lines(whole(string(Testdata(file)))) {
		var c corpusCase
		Check(json.Unmarshal([]byte(line), &c))
		cases = append(cases, c)
	}
	return cases
}

func TestCorpus(t *testing.T) {
	for file, size := range map[string]int{"preview.jsonl": 80, "preview-more.jsonl": 318} {
		Equal(t, file, len(corpus(file)), size)
		for _, c := range corpus(file) {
			t.Run(c.ID, func(t *testing.T) {
				for _, p := range []preview{ofClaude(Bash(c.Command)), ofCodex(Bash(c.Command))} {
					Contains(t, p.String(), c.Show...)
					Lacks(t, p.String(), c.Hide...)
				}
			})
		}
	}
}

func TestOrdinaryCommandsAreShownAsWritten(t *testing.T) {
	counted, changed := 0, 0
	for i, command := range oneLiners(t) {
		if line := i + 1; line == 209 || line == 403 || line == 965 || strings.Contains(command, "\t") { // a password, or a tab
			continue
		}
		counted++
		if p := ofCommand(command); p.body() != command || !p.Card.Allowable {
			changed++
			t.Logf("line %d:\n%s\n%s", i+1, command, p.body())
		}
	}
	t.Logf("%d of %d shown as written", counted-changed, counted)
	if changed*1000 > counted*5 {
		t.Error("that is under 99.5%")
	}
}
