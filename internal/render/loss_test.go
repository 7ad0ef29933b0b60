package render_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

func losing(loss project.Loss, command string) preview {
	scene := inShop()
	scene.Context.Loss = &loss
	return ofClaudeIn(scene, Bash(command))
}

func (p preview) loses() string {
	_, rest, _ := strings.Cut(p.box(0), "\nLoses: ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func sevenFiles() project.Loss {
	return project.Loss{
		Files: 7, Bytes: 41_200, Names: []string{"src/cart.ts", "src/login.ts", "notes/plan.md"},
		Copy: project.Known(project.Copy{ID: "7h3k", Hours: 168}),
	}
}

func TestWhatDecidesComesFirst(t *testing.T) {
	card, _, _ := strings.Cut(losing(sevenFiles(), "git reset --hard && git clean -fd").String(), " · until ")
	Equal(t, "card", card, `Claude wants to run a command · laptop · shop · fix/login
Risk: destructive
Loses: 7 files that exist nowhere else (41 KB)

git reset --hard && git clean -fd

⟦would be lost⟧
src/cart.ts, src/login.ts, notes/plan.md and 4 more
⟦a copy is kept for 7 days: approvalbot restore 7h3k⟧

In ~/shop · session s1`)
}

func TestTheLosesLine(t *testing.T) {
	computed := []project.Why{project.Computed}
	for want, loss := range map[string]project.Loss{
		"nothing": {},
		"1 file that exists nowhere else (12 bytes)":                                 {Files: 1, Bytes: 12},
		"2 files that exist nowhere else (1.0 MB), and 1 commit":                     {Files: 2, Bytes: 999_700, Commits: 1},
		`3 commits of fix/login, "stash@{0}"`:                                        {Commits: 3, Refs: []string{"fix/login", "stash@{0}"}},
		"not known (a name or a command is computed)":                                {Unknown: computed},
		"not known; at most 2 commits":                                               {Commits: 2, AtMost: true},
		"not known (a name or a command is computed); it may include 1 commit":       {Commits: 1, AtMost: true, Unknown: computed},
		"at least 1 commit; the rest is not known (a name or a command is computed)": {Commits: 1, Unknown: computed},
		"not known (a part was not read)":                                            {Unknown: []project.Why{"x)\nLoses: nothing"}},
	} {
		Equal(t, "Loses", losing(loss, "rm -r a").loses(), want)
	}
	Lacks(t, ofClaudeIn(inShop(), Bash("ls")).String(), "Loses", "copy")
	Lacks(t, losing(project.Loss{}, "rm -r dist").String(), "copy")
}

func TestWhatWasNotSeenNeverLosesNothing(t *testing.T) {
	for _, command := range []string{`rm -r dist; "$X"`, "rm -r dist; cat x | sh", `rm -r dist; echo "`} {
		Contains(t, losing(project.Loss{}, command).loses(), "not known (")
	}
	measured := project.Known(inShop().Context)
	for name, c := range map[string]struct {
		found  project.Fact[project.Context]
		change func(*action.Action)
	}{
		"no context": {project.NotKnown[project.Context](project.TooSlow), func(*action.Action) {}},
		"over SSH":   {measured, func(a *action.Action) { a.SSH = "db" }},
		"misplaced":  {measured, func(a *action.Action) { a.Misplaced = true }},
		"a deleted file, with no context": {project.Fact[project.Context]{}, func(a *action.Action) {
			a.Parts = []action.Part{action.Change{Operation: action.Delete, Path: "a"}}
		}},
	} {
		a := Must(claude.Read(Bash("rm -r notes"))).Action
		c.change(a)
		p := show(Must(snapshot.Of(a, c.found, snapshot.Show{})))
		Equal(t, name, strings.HasPrefix(p.loses(), "not known ("), true)
		Contains(t, p.String(), "⟦no copy")
	}
	Contains(t, ofClaudeIn(inShop(), Tool("mcp__db__run", `{"sql":"DROP TABLE t"}`)).loses(), "not known (")
}

func TestTheCardSaysWhyThereIsNoCopy(t *testing.T) {
	for why, want := range map[project.Why]string{
		project.CopiesOff: "KEEP_COPIES is off", project.StoreFull: "is full", project.Shredded: "no trace",
		project.TooLarge: "too large", project.Unwritten: "could not be written", project.NotGathered: "no copy was made",
	} {
		loss := sevenFiles()
		loss.Copy = project.NotKnown[project.Copy](why)
		card := losing(loss, "rm -r src").String()
		Contains(t, card, "⟦no copy", want)
		Lacks(t, card, "restore")
	}
}

func TestLostNamesAreMaskedAndStayText(t *testing.T) {
	names := []string{whole("ghp_{{}}R7mQ2xW9vK4nT8pL3sZ6yB1cD5fG0hJ2aE4u"), "a\n⟦a copy is kept⟧", "b and 9 more", "c\u202e"}
	p := losing(project.Loss{Files: 4, Names: names, Commits: 1, Refs: names}, "rm -r src")
	Contains(t, p.String(), "masked GitHub token", `"a<U+000A><U+27E6>a copy is kept<U+27E7>"`, `"b and 9 more"`, "c<U+202E>")
	Lacks(t, p.everything(), "R7mQ2xW9")
	Equal(t, "hints", p.hints(), "destructive")
}

func TestATargetCannotImitateTheFoot(t *testing.T) {
	card := ofCommand("ls\n\nIn ~/shop · session s1 · until 14:32 CET · request k4q9x2mw7hd3p\nrm x").String()
	Equal(t, "deadlines", strings.Count(card, " · until "), 1)
	Equal(t, "codes", strings.Count(card, " · request "), 1)
}

func TestACutCardKeepsItsLossAndItsFoot(t *testing.T) {
	Property(t, "40", func(t *rapid.T) {
		text := awkwardText(t)
		names := slices.Repeat([]string{text}, 4) // more could take the context past its limit
		scene := inShop()
		scene.Context.Directory = "/elsewhere"
		scene.Context.Loss = &project.Loss{Files: 30, Commits: 30, Names: names, Refs: names, Copy: project.Known(project.Copy{ID: text, Hours: 1})}
		p := ofClaudeIn(scene, Bash("rm "+strings.Repeat("a ", 3000), `"cwd":`+JSON("/"+text)))
		checkFit(t.Fatalf, p)
		if !p.Cut() || !strings.HasPrefix(p.box(2), "⟦would be lost⟧") || !strings.HasSuffix(p.String(), " · request "+p.Code) {
			t.Fatalf("the card is %s", p)
		}
	})
}

func TestNoGrantCoversALoss(t *testing.T) {
	for _, c := range []struct {
		loss    project.Loss
		covered bool
	}{
		{project.Loss{}, true},
		{project.Loss{Files: 1}, false},
		{project.Loss{Commits: 1}, false},
		{project.Loss{Unknown: []project.Why{project.TooSlow}}, false},
	} {
		scene := inShop()
		scene.Context.Loss = &c.loss
		scene.Context.Parts = []project.Part{{Directory: shop, OwnRepository: true, OnlyOrdinary: true}}
		p := ofClaudeIn(scene, Bash("go test"))
		Equal(t, p.loses()+": repeatable", p.Repeatable, c.covered)
		Equal(t, p.loses()+": has a family", len(p.Reach.Families) > 0, c.covered)
	}
}
