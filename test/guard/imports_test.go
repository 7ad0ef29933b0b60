package guard

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"approvalbot/test/kit"
)

// layers lists the packages from the top down. Each may import only later ones.
var layers = strings.Fields(`
	cmd/approvalbot admin/setup admin/doctor admin/install admin/prompt admin/demo daemon client/hub client/hook client/gate client/sshname
	telegram telegram/fakeapi providers/codex/appserver providers/claude providers/codex providers/hookjson providers/argv
	approval render ledger/report ledger/journal ledger snapshot fingerprint
	wire config config/operators safefile inspect/mask inspect/risk inspect/secrets inspect/shell inspect/strictjson inspect/glyph shellquote`)

// confined names the imports that only some packages may have, and why.
var confined = []struct{ prefix, packages, why string }{
	{"github.com/go-telegram/bot", "telegram", "all Bot API traffic has one door"},
	{"github.com/zricethezav/gitleaks/v8/config", "inspect/secrets", "there is one credential finder"},
	{"github.com/zricethezav/gitleaks/v8/detect", "", "it slows every hook's start"},
	{"approvalbot/internal/telegram/fakeapi", "admin/demo", "nothing else may talk to a stand-in"},
	{"net", "daemon client/hub telegram providers/codex/appserver wire telegram/fakeapi", "the core has no sockets"},
	{"unsafe", "", "it can forge a Grant"},
	{"reflect", "", "it can forge a Grant"},
}

func TestImportsPointDown(t *testing.T) {
	seen := map[string]bool{}
	for _, file := range kit.Sources() {
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(kit.Must(filepath.Rel(kit.Root(), file)))), "internal/")
		if strings.HasSuffix(file, "_test.go") || strings.HasPrefix(pkg, "test/") {
			continue
		}
		if seen[pkg] = true; !slices.Contains(layers, pkg) {
			t.Errorf("%s has no place in layers", pkg)
		}
		for _, spec := range kit.Must(parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)).Imports {
			path := kit.Must(strconv.Unquote(spec.Path.Value))
			if own, ok := strings.CutPrefix(path, "approvalbot/internal/"); ok && slices.Index(layers, own) <= slices.Index(layers, pkg) {
				t.Errorf("%s imports %s, which is not below it", pkg, own)
			}
			for _, c := range confined {
				if path != "net/url" && strings.HasPrefix(path+"/", c.prefix+"/") {
					if seen[c.prefix+" "+pkg] = true; !slices.Contains(strings.Fields(c.packages), pkg) {
						t.Errorf("%s imports %s: %s", pkg, path, c.why)
					}
				}
			}
		}
	}
	expected := slices.Clone(layers)
	for _, c := range confined {
		for pkg := range strings.FieldsSeq(c.packages) {
			expected = append(expected, c.prefix+" "+pkg)
		}
	}
	for _, entry := range expected {
		if !seen[entry] {
			t.Errorf("stale entry: %s", entry)
		}
	}
}
