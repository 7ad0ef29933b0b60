package survey

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"approvalbot/internal/inspect/project"
)

func TestPaths(t *testing.T) {
	home := newScratch(t, layout{
		"away/deep/a":    "",
		"shop/web/a.ts":  "",
		"shop/web/b.ts":  "-> ../../away/deep/a",
		"shop/web/c.pem": "",
		"shop/web/.env":  "",
		"shop/out":       "-> ../away/deep",
		"shop/loop":      "-> loop",
	})
	for _, row := range []struct{ command, name, want string }{
		{"cat new", "~/shop/new", "~/shop/new"},
		{"cat out/a", "~/shop/out/a", "~/away/deep/a"},
		{"cat out/../a", "~/shop/out/../a", "~/away/a ~/shop/a"},
		{"ls > out/new", "~/shop/out/new", "~/away/deep/new"},
		{"x --to=out", "~/shop/out", "~/away/deep"},
		{"cat ~/shop/out", "~/shop/out", "~/away/deep"},
		{"cd web && cat b.ts", "~/shop/web/b.ts", "~/away/deep/a"},
		{"cd web; cat b.ts", "~/shop/web/b.ts", "~/away/deep/a"},
		{"cat web/a*", "~/shop/web/a*", "~/shop/web"},
		{"cat web/*", "~/shop/web/*", "~/shop/web ~/away/deep/a ~/shop/web/c.pem"},
		{"cat web/.e*", "~/shop/web/.e*", "~/shop/web ~/shop/web/.env"},
		{"cat w*/[ab].ts", "~/shop/w*/[ab].ts", "~/shop ~/away/deep/a"},
		{"cat 'web/*'", "~/shop/web/*", "~/shop/web/*"},

		// What cannot be told is not known.
		{"cat loop", "~/shop/loop", ""},
		{"cat web/**", "~/shop/web/**", ""},
		{"cat {web,out}", "~/shop/{web,out}", ""},
		{"cat '~/away'", "~/away", ""},
		{"cat /proc/self/cwd", "/proc/self/cwd", ""},
		{"cd $x && cat a", "~/shop/a", ""},
		{"cd gone; cat a", "~/shop/gone/a", ""},
		{"cd out/.. && cat a", "~/shop/out/../a", ""},
	} {
		got := ""
		for _, p := range home.ask(row.command).Paths {
			if home.short(p.Name) == row.name {
				leads, _ := p.Leads.Get()
				got = home.short(strings.Join(leads, " "))
			}
		}
		if got != row.want {
			t.Errorf("%s: got %q, want %q", row.command, got, row.want)
		}
	}
}

func TestPathsAreBounded(t *testing.T) {
	command := []byte("cat")
	for i := range 2 * maxPaths {
		command = fmt.Appendf(command, " %d", i)
	}
	home := newScratch(t, nil)
	synctest.Test(t, func(t *testing.T) { // where the survey's patience does not run out on a busy machine
		found := home.ask(string(command))
		if len(found.Paths) != maxPaths || !slices.Contains(found.Failures, project.TooMany) {
			t.Errorf("got %d paths and %v, want %d and a failure", len(found.Paths), found.Failures, maxPaths)
		}
	})
}
