package guard

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"runtime"
	"testing"

	"approvalbot/test/kit"
)

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

const outsider = `package outsider
import ("approvalbot/internal/action"; "approvalbot/internal/approval"; "approvalbot/internal/approval/cards"; "approvalbot/internal/client/gate"; "approvalbot/internal/providers/hookjson"; "approvalbot/internal/render")
var (grant approval.Grant; command *gate.ApprovedCommand; text render.Text; _ = hookjson.Allow; _ action.Verdict; _ cards.Message)
func _() { %s }`

func TestProofsCannotBeMadeFromOutside(t *testing.T) {
	ours := importer{}
	for _, p := range load(t, runtime.GOOS, "./internal/action", "./internal/approval", "./internal/approval/cards", "./internal/client/gate", "./internal/providers/hookjson", "./internal/render") {
		ours[p.PkgPath] = p.Types
	}
	for snippet, want := range map[string]string{
		`_ = gate.Run(command); _ = cards.Message{Text: text}; _ = hookjson.Allow(approval.Result{Grant: grant}.Verdict(nil), nil)`: "<nil>",

		`_ = gate.ApprovedCommand{self: nil}`:                                "unexported field self",
		`_ = gate.ApprovedCommand{nil, nil, nil}`:                            "implicit assignment to unexported field",
		`command.prepare = nil`:                                              "unexported field prepare",
		`_ = gate.roundTrip`:                                                 "not exported|undefined",
		`_ = gate.ApprovedCommand(gate.Command{})`:                           "cannot convert",
		`_ = gate.Run("ls")`:                                                 "cannot use",
		`_ = gate.Run(&gate.Command{Args: []string{"ls"}})`:                  "cannot use",
		`_ = approval.Grant{state: nil}`:                                     "unexported field state",
		`_ = approval.newGrant`:                                              "not exported|undefined",
		`_ = approval.Grant(struct{ state *struct{} }{})`:                    "cannot convert",
		`_ = approval.Result{Grant: "allow"}`:                                "cannot use",
		`_ = action.Verdict{allows: true}`:                                   "unexported field allows",
		`_ = action.Verdict("allow")`:                                        "cannot convert",
		`_ = render.Text{text: "raw"}`:                                       "unexported field text",
		`_ = render.boxes("raw", "")`:                                        "not exported|undefined",
		`_ = render.Text("raw")`:                                             "cannot convert",
		`_ = cards.Message{Text: "raw"}`:                                     "cannot use",
		`_ = render.Text(struct{ text string; entities []render.Entity }{})`: "cannot convert",
	} {
		files := token.NewFileSet()
		file := kit.Must(parser.ParseFile(files, "outsider.go", fmt.Sprintf(outsider, snippet), 0))
		_, err := (&types.Config{Importer: ours}).Check("outsider", files, []*ast.File{file}, nil)
		if !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%s: got %v, want %s", snippet, err, want)
		}
	}
}
