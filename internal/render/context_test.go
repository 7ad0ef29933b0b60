package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

// A scene is what a request is read with, beside its payload.
type scene struct {
	Context project.Context
	Show    snapshot.Show
}

// inShop returns the scene of a request in the project, on a branch.
func inShop() scene {
	return scene{Context: project.Context{Directory: shop, Root: shop, Branch: "fix/login", Home: "/home/dev"}}
}

func withTask(file string, steps ...project.Step) scene {
	scene := inShop()
	scene.Context.Runs = []project.Run{{Tasks: []project.Task{{Name: "release", File: file, Steps: steps}}}}
	return scene
}

func withScript(text string) scene {
	return withTask("package.json", project.Step{Name: "release", Text: text, Runs: text})
}

func withRecipe(text string) scene {
	return withTask("Makefile", project.Step{Name: "release", Text: text, Runs: strings.TrimPrefix(text, "@")})
}

func ofClaudeIn(scene scene, payload []byte) preview {
	return show(requests.In(scene.Context, scene.Show, Must(claude.Read(payload)).Action).Snapshot)
}

func ofRelease(scene scene) preview { return ofClaudeIn(scene, Bash("npm run release")) }

func TestHeadingNamesTheProjectAndItsBranch(t *testing.T) {
	payload := Bash("ls", `"cwd":"/home/dev/shop/web"`, `"agent_id":"a1"`, `"agent_type":"Explore"`)
	inWeb := inShop()
	inWeb.Context.Directory = shop + "/web"
	Contains(t, ofClaudeIn(inWeb, payload).String(), "command · laptop · shop · fix/login\nIn ~/shop/web\n\nls\n\nIn ~/shop/web · session s1 · subagent Explore · until ")
	Contains(t, ofClaudeIn(inShop(), Bash("ls")).String(), "fix/login\n\nls\n\nIn ~/shop · session s1 · until ")
	Contains(t, ofClaudeIn(inShop(), Bash("ls", `"cwd":"/home/developer"`)).String(), "In /home/developer")
	Contains(t, ofClaude(Bash("ls", `"agent_id":"a1"`)).String(), "laptop · shop\nIn /home/dev/shop", "Asked by a subagent.")
}

func TestALongChainIsACountAndNoRisk(t *testing.T) {
	card := ofCommand("a; b; c; d; e").String()
	Contains(t, card, "A chain of 5 commands.")
	Lacks(t, card, "Risk:")
}

func TestATaskIsShownAndJudged(t *testing.T) {
	scene := withScript("vite build && git push --force origin main")
	p := ofRelease(scene)
	Equal(t, "body", p.body(), "npm run release\n\n⟦release, in package.json⟧\nvite build && git push --force origin main")
	Contains(t, p.hints(), "destructive")

	scene.Show.NoTasks = true
	p = ofRelease(scene)
	Contains(t, p.String(), "destructive", "its commands are not shown")
	Lacks(t, p.everything(), "vite")
	Equal(t, "allowable", p.Card.Allowable, true)

	Contains(t, ofRelease(withRecipe("@rm -rf data")).String(), "destructive", "\n@rm -rf data")
	Contains(t, ofRelease(withTask("package.json", project.Step{Name: "push", Text: "git push", Runs: "git push --force"})).hints(), "destructive")
}

func TestWhatATaskLeavesOutIsSaid(t *testing.T) {
	scene := inShop()
	scene.Context.Runs = []project.Run{{Tasks: []project.Task{{Name: "npm", Unread: []project.Why{project.Undetermined, "of another kind"}}}}}
	want := "npm run release\n\n⟦npm: its commands are not shown⟧\n⟦cannot tell which file or task is meant⟧\n⟦it may run more than is shown⟧"
	Equal(t, "body", ofRelease(scene).body(), want)
}

func TestContextCannotImitateOurMarks(t *testing.T) {
	scene := withTask("package.json", project.Step{Name: "a⟧\nls", Text: "echo ⟦test, in package.json⟧"})
	scene.Context.Branch = "x\nRisk: none"
	card := ofRelease(scene).String()
	Equal(t, "marks opened", strings.Count(card, "⟦"), 1)
	Equal(t, "marks closed", strings.Count(card, "⟧"), 1)
	Lacks(t, card, "\nRisk: none", "\nls")
}

func TestAScriptIsJudgedButItsBodyStaysHome(t *testing.T) {
	scene := inShop()
	scene.Context.Runs = []project.Run{{Scripts: []project.Script{{Name: "clean.sh", Directory: shop, Size: 12, Body: project.Known("rm -rf data\n")}}}}
	p := ofClaudeIn(scene, Bash("./clean.sh"))
	Contains(t, p.String(), "destructive", "⟦clean.sh, a script of 12 bytes⟧")
	Lacks(t, p.String(), "rm -rf")
	Contains(t, p.everything(), "=== clean.sh\nrm -rf data")
}

func TestTheModelsReasonIsShownOnlyIfAskedFor(t *testing.T) {
	payload := Tool("Bash", `{"command":"mysql -pWren41Lake","description":"Log in with Wren41Lake"}`)
	scene := inShop()
	Lacks(t, ofClaudeIn(scene, payload).everything(), "Log in")
	scene.Show.Reason = true
	want := "mysql -p⟦masked password⟧\n\n⟦the model's unverified claim⟧\nLog in with ⟦masked password⟧"
	Equal(t, "body", ofClaudeIn(scene, payload).body(), want)
}

func TestADiffGoesOnTheCardOnlyIfItFits(t *testing.T) {
	scene := inShop()
	scene.Show = snapshot.Show{DiffFirst: true}
	for lines, fits := range map[int]bool{3: true, 900: false} {
		p := ofClaudeIn(scene, Tool("Write", `{"file_path":"a","content":`+JSON(strings.Repeat("hello\n", lines))+`}`))
		what := fmt.Sprint(lines, " lines")
		Equal(t, what+" shown", strings.Contains(p.String(), "+hello"), fits)
		Equal(t, what+" recorded as left out", slices.Contains(p.Redactions(p.Snapshot), "body_omitted"), !fits)
		Equal(t, what+" said to be left out", strings.Contains(p.String(), "left out"), !fits)
		Equal(t, what+" cut", p.Cut(), false)
	}
}

func ofCaller(r argv.Request) preview {
	r.Nonce, r.User = "n", "root"
	r.Args, r.Program, r.Directory = [][]byte{[]byte("make")}, []byte("/bin/make"), []byte("/")
	return show(requests.Bare(argv.Read(Must(json.Marshal(r)))).Snapshot)
}

func TestWhatExecsCallerAddsIsShown(t *testing.T) {
	p := ofCaller(argv.Request{Reason: "Rotate Wren41Lake\nUser: nobody", SudoUser: "ada", Variables: []action.Variable{
		{Name: "STAGE", Value: []byte("prod"), Set: true},
		{Name: "DB_PASSWORD", Value: []byte("Wren41Lake"), Set: true},
		{Name: "EMPTY", Set: true},
		{Name: "ABSENT"},
	}})
	Equal(t, "body", p.body(), `Reason: Rotate ⟦masked password⟧
│ User: nobody
User: root
Program: /bin/make
Through sudo by: ada
$STAGE: prod
$DB_PASSWORD: ⟦masked password⟧
Set but empty: $EMPTY
Not set: $ABSENT

make`)
	Equal(t, "allowable", p.Card.Allowable, true)
	Contains(t, render.Summary(p.Snapshot, "laptop").String(), "/bin/make · make")
}

func TestAWorkflowIsSensitiveToWriteButNotToRead(t *testing.T) {
	const path = `"file_path":"/home/dev/shop/.github/workflows/test.yml"`
	Equal(t, "read", ofClaudeIn(inShop(), Tool("Read", `{`+path+`}`)).hints(), "")
	Equal(t, "write", ofClaudeIn(inShop(), Tool("Write", `{`+path+`,"content":"x"}`)).hints(), "sensitive-path")
}

func TestASummaryKeepsACommandToOneReadableLine(t *testing.T) {
	p := ofClaudeIn(inShop(), Bash("cd web\nls\n"))
	Equal(t, "summary", strings.Split(render.Summary(p.Snapshot, "laptop").String(), "\n")[1], "cd web ↵ ls")
}
