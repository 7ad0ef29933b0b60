package guard

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"approvalbot/internal/providers"
	"approvalbot/test/kit"
)

// layers lists the places from the top down. A package belongs to the
// entry that is its path or a folder above it. It may import only from its own
// layer and later ones.
var layers = [][]string{
	{"cmd/approvalbot"},
	{"admin"},
	{"client"},
	{"daemon"},
	{"telegram"},
	{"approval"},
	{"render"},
	{"ledger"},
	{"snapshot", "fingerprint"},
	{"providers"},
	{"action"},
	{"config", "wire", "safefile", "clock"},
	{"inspect"},
}

// A confinement names an import that only some packages may have.
type confinement struct {
	prefix   string
	packages []string
	why      string
}

var confined = []confinement{
	{"github.com/go-telegram/bot", []string{"telegram"}, "all Bot API traffic has one door"},
	{"github.com/zricethezav/gitleaks/v8", nil, "it slows every hook's start"},
	{"approvalbot/test", nil, "test equipment stays out of the product"},
	{"net", []string{"daemon", "client/hub", "telegram", "admin/demo", "providers/codex/appserver", "wire"}, "the core has no sockets"},
	{"unsafe", nil, "it can forge a Grant"},
	{"reflect", nil, "it can forge a Grant"},
}

// An edge is one import of one of the product's packages. Our own paths lack "internal/".
type edge struct{ from, path string }

func edges() (all []edge) {
	for _, file := range kit.Sources() {
		folder := filepath.ToSlash(filepath.Dir(kit.Must(filepath.Rel(kit.Root(), file))))
		if strings.HasSuffix(file, "_test.go") || within(folder, "test") {
			continue
		}
		parsed := kit.Must(parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly))
		for _, spec := range parsed.Imports {
			all = append(all, edge{strings.TrimPrefix(folder, "internal/"), kit.Must(strconv.Unquote(spec.Path.Value))})
		}
	}
	return all
}

func (e edge) ours() (pkg string, ok bool) {
	pkg, ok = strings.CutPrefix(e.path, "approvalbot/")
	return strings.TrimPrefix(pkg, "internal/"), ok
}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(places []string) bool {
		return slices.ContainsFunc(places, func(place string) bool { return within(pkg, place) })
	})
}

func TestImportsPointDown(t *testing.T) {
	all := edges()
	for _, e := range all {
		if layerOf(e.from) < 0 {
			t.Errorf("%s has no place in layers", e.from)
		}
		if to, ok := e.ours(); ok && layerOf(to) < layerOf(e.from) {
			t.Errorf("%s imports %s, which is not below it", e.from, to)
		}
	}
	for _, place := range slices.Concat(layers...) {
		if !slices.ContainsFunc(all, func(e edge) bool { return within(e.from, place) }) {
			t.Errorf("stale entry: %s", place)
		}
	}
}

func TestSomeImportsAreConfined(t *testing.T) {
	all := edges()
	for _, c := range confined {
		var users []string
		for _, e := range all {
			onlyParses := e.path == "net/url" || e.path == "net/netip"
			if onlyParses || !within(e.path, c.prefix) {
				continue
			}
			users = append(users, e.from)
			if !slices.Contains(c.packages, e.from) {
				t.Errorf("%s imports %s: %s", e.from, e.path, c.why)
			}
		}
		for _, pkg := range c.packages {
			if !slices.Contains(users, pkg) {
				t.Errorf("stale entry: %s in %s", c.prefix, pkg)
			}
		}
	}
}

// The list of agents is the only way to an agent's folder.
func TestOnlyTheListImportsAnAgent(t *testing.T) {
	for _, e := range edges() {
		to, _ := e.ours()
		for _, name := range providers.Names() {
			folder := "providers/" + name
			if within(to, folder) && !within(e.from, folder) && e.from != "providers" {
				t.Errorf("%s imports %s; range over providers.Agents instead", e.from, to)
			}
		}
	}
}

// A hub's daemon runs on another machine than its clients.
func TestTheDaemonAndItsClientsShareOnlyWhatIsBelowBoth(t *testing.T) {
	for _, e := range edges() {
		to, _ := e.ours()
		if within(e.from, "daemon") && within(to, "client") || within(e.from, "client") && within(to, "daemon") {
			t.Errorf("%s imports %s", e.from, to)
		}
	}
}

func TestInternalIsAShortListing(t *testing.T) {
	if entries := kit.Must(os.ReadDir(filepath.Join(kit.Root(), "internal"))); len(entries) > 16 {
		t.Errorf("internal has %d entries; keep to 16", len(entries))
	}
}

func TestFewFilesOutsideProvidersNameCodex(t *testing.T) {
	var naming []string
	for _, file := range kit.Sources() {
		path := filepath.ToSlash(kit.Must(filepath.Rel(kit.Root(), file)))
		exempt := strings.HasSuffix(path, "_test.go") || within(path, "test") || within(path, "internal/providers")
		if !exempt && strings.Contains(strings.ToLower(kit.Read(file)), "codex") {
			naming = append(naming, path)
		}
	}
	if len(naming) > 8 {
		t.Errorf("more than eight files name Codex: %q", naming)
	}
}
