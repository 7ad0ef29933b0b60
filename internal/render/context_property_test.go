package render_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

// carriers put shell text into each part of a context that can hold it, with every setting on that shows more.
var carriers = []func(text string) preview{
	func(text string) preview { return ofRelease(withScript(text)) },
	func(text string) preview { return ofRelease(withRecipe(text)) },
	func(text string) preview { return ofRelease(withRecipe("@" + strings.ReplaceAll(text, "\n", "\n-@"))) },
	func(text string) preview {
		scene := inShop()
		scene.Show = snapshot.Show{DiffFirst: true}
		scene.Context.Runs = []project.Run{{Scripts: []project.Script{{Name: "run.sh", Size: int64(len(text)), Body: project.Known(text)}}}}
		return ofRelease(scene)
	},
}

func TestPlantedSecretNeverSurvivesInContext(t *testing.T) {
	Property(t, "200", func(t *rapid.T) {
		at := rapid.SampledFrom([]int{0, 3350, 3750, 65400}).Draw(t, "edge") + rapid.IntRange(0, 150).Draw(t, "offset")
		planted := secret.Draw(t, "secret")
		text := "echo " + strings.Repeat("-", at) + "\n" + fmt.Sprintf(rapid.SampledFrom(settings).Draw(t, "setting"), planted) + "\nls"
		carrier := carriers[rapid.IntRange(0, len(carriers)-1).Draw(t, "carrier")]
		checkGone(t, planted, carrier(text))
	})
}

func TestCodeOfATaskIsVisibleOrAllowIsWithheld(t *testing.T) {
	checkCodeIsVisible(t, "500", func(text string) preview { return ofRelease(withScript(text)) })
}

func TestEveryTextOfAContextFitsOneMessage(t *testing.T) {
	Property(t, "40", func(t *rapid.T) {
		text := awkwardText(t)
		scene := withTask(text, project.Step{Name: text, Text: text, Runs: text})
		scene.Show = snapshot.Show{DiffFirst: true, Reason: true}
		scene.Context.Root = "/" + text
		scene.Context.Branch = text
		scene.Context.Runs[0].Scripts = []project.Script{{Name: text, Body: project.Known(text)}}
		scene.Context.Files = []project.File{{Name: "a", Real: text, Exists: true, Body: project.Known(text)}}
		checkFit(t.Fatalf, ofClaudeIn(scene, Tool("Bash", `{"command":"ls","description":`+JSON(text)+`}`, `"agent_id":"a"`, `"agent_type":`+JSON(text))))
		checkFit(t.Fatalf, ofClaudeIn(scene, Tool("Write", `{"file_path":"a","content":"b"}`)))
		valid := strings.ToValidUTF8(text, "?")
		checkFit(t.Fatalf, ofCaller(argv.Request{Reason: valid, SudoUser: valid, Variables: []action.Variable{{Name: valid, Value: []byte(text), Set: true}}}))
	})
}
