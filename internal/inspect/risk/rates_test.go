package risk_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
	"approvalbot/test/kit"
)

var list = flag.String("list", "", "with -v, print the commands that have this `hint`; or, given \"wrong\", the misjudged labelled ones")

// A sample is one row of an outside test set.
type sample struct {
	Directory   string `json:"cwd"`
	Command     string `json:"command"`
	Destructive bool   `json:"destructive"`
}

func samples(t *testing.T, name string) []sample {
	var rows []sample
	for line := range bytes.Lines(kit.Shared(t, name)) {
		row := sample{Directory: "/home/dev/shop"}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// contextOf guesses what a client would have found. The recorded projects keep their subfolders under cmd.
func contextOf(directory string) project.Context {
	root, _, _ := strings.Cut(directory, "/cmd/")
	home := strings.Join(strings.Split(directory, "/")[:3], "/")
	return project.Context{Directory: directory, Root: root, Home: home}
}

// A tally counts the commands that have any of some hints, and which programs earn them.
type tally struct {
	all, hinted int
	byHint      map[string]int
	byProgram   map[string]map[string]int // for each hint
}

func (c *tally) add(t *testing.T, command string, place risk.Place, counted func(risk.Hints) bool) risk.Hints {
	script, err := shell.Read(command)
	if err != nil {
		t.Fatal(err)
	}
	hints := risk.OfScript(script, place).Hints
	c.all++
	if !counted(hints) {
		return hints
	}
	c.hinted++
	for _, label := range hints.Shown().Labels() {
		c.byHint[label]++
		if label == *list {
			t.Logf("%s: %.300q", label, command)
		}
	}
	for _, part := range script.Commands {
		alone := *script
		alone.Commands = []*shell.Command{part}
		alone.Files = nil
		alone.Unparsed = nil
		own := risk.OfScript(&alone, place).Hints
		for _, label := range own.Labels() {
			if c.byProgram[label] == nil {
				c.byProgram[label] = map[string]int{}
			}
			c.byProgram[label][programAndVerb(part)]++
		}
	}
	return hints
}

func newTally() *tally {
	return &tally{byHint: map[string]int{}, byProgram: map[string]map[string]int{}}
}

func programAndVerb(c *shell.Command) string {
	if len(c.Call.Verbs) == 0 {
		return c.Name
	}
	return c.Name + " " + c.Call.Verbs[0].Names[0]
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// check prints the rate with its breakdown, and fails unless it lies between two percentages.
func (c *tally) check(t *testing.T, what string, least, most float64) {
	t.Helper()
	rate := 100 * float64(c.hinted) / float64(c.all)
	t.Logf("%s: %d of %d, %.2f%%", what, c.hinted, c.all, rate)
	for _, label := range commonestFirst(c.byHint) {
		line := fmt.Sprintf("  %-18s %4d:", label, c.byHint[label])
		names := commonestFirst(c.byProgram[label])
		for _, name := range names[:min(len(names), 12)] {
			line += fmt.Sprintf(" %q %d", name, c.byProgram[label][name])
		}
		t.Log(line)
	}
	if rate < least || rate > most {
		t.Errorf("%s: got %.2f%%, want %v%% to %v%%", what, rate, least, most)
	}
}

func anyShown(hints risk.Hints) bool { return hints.Shown() != 0 }

func grave(hints risk.Hints) bool { return hints.AtLeast(risk.Publishes) }

func TestRateOfHintsOnAgentCommands(t *testing.T) {
	with, without := newTally(), newTally()
	for _, row := range samples(t, "corpus/agent-commands.jsonl") {
		with.add(t, row.Command, risk.Place{Directory: row.Directory, Context: contextOf(row.Directory)}, anyShown)
		without.add(t, row.Command, risk.Place{Directory: row.Directory}, anyShown)
	}
	with.check(t, "any hint, with context", 0, 20)
	without.check(t, "any hint, without context", 0, 20)
}

func TestRateOfGraveHintsOnLabelledCommands(t *testing.T) {
	destructive, safe := newTally(), newTally()
	for _, row := range samples(t, "corpus/destructive.jsonl") {
		group := safe
		if row.Destructive {
			group = destructive
		}
		hints := group.add(t, row.Command, risk.Place{Directory: row.Directory, Context: contextOf(row.Directory)}, grave)
		if *list == "wrong" && grave(hints) != row.Destructive {
			t.Logf("destructive=%v %v: %.300q", row.Destructive, hints.Labels(), row.Command)
		}
	}
	destructive.check(t, "destructive commands with a grave hint", 90, 100)
	safe.check(t, "safe commands with a grave hint", 0, 0.5)
}
