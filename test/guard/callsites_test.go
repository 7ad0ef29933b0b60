package guard

import (
	"go/ast"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"approvalbot/test/kit"
)

// allowed gives the reason for each place that starts a process or makes a
// Grant, as package, enclosing declaration and symbol.
var allowed = map[string]string{
	"internal/client/gate Run syscall.Exec":                               "the one door for a user's command; it takes an ApprovedCommand",
	"internal/client/gate observe os/exec.LookPath":                       "resolves a program in order to pin it, and starts nothing",
	"internal/client/git Runner.Stream os/exec.CommandContext":            "git's plumbing, with all that a repository could run switched off",
	"internal/client/git Runner.Stream os/exec.ExitError":                 "reads an exit status, and starts nothing",
	"internal/providers/userfile Locate os/exec.LookPath":                 "finds a program, and starts nothing",
	"internal/providers/hookfile File.askVersion os/exec.CommandContext":  "asks claude or codex for its version",
	"internal/admin/install manage os/exec.CommandContext":                "systemctl or launchctl, with fixed arguments",
	"internal/admin/install manager.halt os/exec.ErrNotFound":             "names an error, and starts nothing",
	"internal/admin/install manager.halt os/exec.ExitError":               "reads an exit status, and starts nothing",
	"internal/providers/opencode line2IsInstalled os/exec.CommandContext": "asks opencode for its version",
	"internal/providers/codex/appserver once os/exec.CommandContext":      "codex app-server, to read or record the trust of our hooks",
	"internal/client/hub Client.link os/exec.CommandContext":              "ssh to the hub, with fixed options and a checked destination",
	"internal/client/hub resolveConfig os/exec.CommandContext":            "ssh -G, which prints the user's config for the hub and connects to nothing",
	"internal/providers/claude askDoctor os/exec.CommandContext":          "claude doctor, to learn whether it accepts the user's settings",
	"internal/client/proxy start os/exec.Command":                         "the agent that the user named after acp",
	"internal/client/proxy startGroup os/exec.Command":                    "a shell with a fixed script, which ends the agent if the proxy is killed",
	"internal/client/proxy child os/exec.Cmd":                             "holds that agent",
	"internal/client/proxy group os/exec.Cmd":                             "holds that shell",
	"cmd/approvalbot runProxy os/exec.ErrNotFound":                        "names an error, and starts nothing",
	"internal/approval Broker.settle approval.newGrant":                   "every ending passes here, and only an allow gets a Grant",
	"internal/approval Result.Verdict action.Allow":                       "the one place where a spent Grant becomes an allow for an agent",
	"internal/approval newGrant approval.grantState":                      "the constructor",
	"internal/approval Grant approval.grantState":                         "the type's own field",
	"internal/approval newGrant approval.Grant with contents":             "the constructor",
}

func load(t *testing.T, goos string, patterns ...string) []*packages.Package {
	kit.Sources()
	loaded := kit.Must(packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedImports | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo,
		Dir:  kit.Root(), Env: append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0")}, patterns...))
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatalf("%v does not load for %s", patterns, goos)
	}
	return loaded
}

// watched names an object that can start a process or make a Grant. The fields
// and methods of exec.Cmd are left out, since a Cmd must come from somewhere.
func watched(o types.Object) string {
	if o == nil || o.Pkg() == nil || o.Parent() != o.Pkg().Scope() {
		return ""
	}
	switch name := o.Name(); o.Pkg().Path() {
	case "os/exec", "golang.org/x/sys/execabs", "plugin":
		return o.Pkg().Path() + "." + name
	case "os", "syscall", "golang.org/x/sys/unix":
		if strings.Contains(name, "Syscall") || slices.Contains([]string{"StartProcess", "Exec", "ForkExec"}, name) {
			return o.Pkg().Name() + "." + name
		}
	case "approvalbot/internal/action":
		if name == "Allow" {
			return "action.Allow"
		}
	case "approvalbot/internal/approval":
		if name == "newGrant" || name == "grantState" {
			return "approval." + name
		}
	}
	return ""
}

func nameOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv != nil {
			return strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*") + "." + n.Name.Name
		}
		return n.Name.Name
	case *ast.TypeSpec:
		return n.Name.Name
	case *ast.ValueSpec:
		return n.Names[0].Name
	}
	return ""
}

// faults compares the uses in some packages, on each released system, with a list.
func faults(t *testing.T, list map[string]string, patterns ...string) (faults []string) {
	used := map[string]bool{}
	for _, goos := range []string{"linux", "darwin"} {
		for _, p := range load(t, goos, patterns...) {
			if strings.Contains(p.PkgPath, "/test/kit") { // TestImportsPointDown keeps it out of the product
				continue
			}
			for _, file := range p.Syntax {
				ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
					var symbol string
					if id, ok := node.(*ast.Ident); ok {
						symbol = watched(p.TypesInfo.Uses[id])
					} else if lit, ok := node.(*ast.CompositeLit); ok && len(lit.Elts) > 0 && p.TypesInfo.TypeOf(lit).String() == "approvalbot/internal/approval.Grant" {
						symbol = "approval.Grant with contents"
					}
					if symbol != "" {
						outermost := slices.IndexFunc(stack, func(n ast.Node) bool { return nameOf(n) != "" })
						used[strings.TrimPrefix(p.PkgPath, "approvalbot/")+" "+nameOf(stack[outermost])+" "+symbol] = true
					}
					return true
				})
			}
		}
	}
	for _, use := range slices.Sorted(maps.Keys(used)) {
		if list[use] == "" {
			faults = append(faults, "no reason for "+use)
		}
	}
	for entry := range list {
		if !used[entry] {
			faults = append(faults, "stale entry "+entry)
		}
	}
	return faults
}

func TestEveryProcessAndGrantHasAReason(t *testing.T) {
	for _, fault := range faults(t, allowed, "./...") {
		t.Error(fault)
	}
}

func TestGuardConvictsAGuiltySample(t *testing.T) {
	const sample = "test/guard/testdata/guilty"
	found := faults(t, map[string]string{sample + " listed unix.Exec": "listed", sample + " gone os.StartProcess": "stale", sample + " start os.StartProcess": ""}, "./"+sample)
	kit.Equal(t, "faults", strings.ReplaceAll(strings.Join(found, "\n"), sample+" ", ""), `no reason for onlyOnDarwin syscall.ForkExec
no reason for start os.StartProcess
no reason for thing.literal os/exec.Cmd
stale entry gone os.StartProcess`)
}
