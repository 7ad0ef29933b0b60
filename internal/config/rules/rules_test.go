package rules_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/config/rules"
	. "approvalbot/test/kit"
)

const clean = "[[rule]]\ncommand = \"git push main\"\nthen = \"ask\"\nreason = \"main deploys\"\n"

func TestAFileReadsAsPeopleSaveIt(t *testing.T) {
	want := fmt.Sprint(Must(rules.Parse([]byte(clean))))
	Contains(t, want, "[[git push main]]", "ask main deploys")
	for _, text := range []string{
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"[[ Rule ]] # deploys\n\n  COMMAND='git  push \"main\" '\nThen = \"ASK\"\nreason = \"\"\"\nmain\ndeploys\"\"\"",
	} {
		Equal(t, text, fmt.Sprint(Must(rules.Parse([]byte(text)))), want)
	}
}

func TestAnErrorNamesTheLineAndTheFix(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"[[rule]]", "[rule]", "line 1: \"rule\" is not a heading in this form; write [[rule]] with two brackets"},
		{"[[rule]]\n", "", "line 1: \"command\" stands under no heading"},
		{"command", "comand", "line 2: \"comand\" is not a key of a rule"},
		{`"git push main"`, "“git push”", "line 2: this is not TOML"},
		{"git push main", "git push && ls", "line 2: \"git push && ls\" is not one program"},
		{"git push main", "Bash(git push:*)", "is not one program"},
		{"git push main", "git\u00a0push", "line 2: \"command\" is empty or holds a hidden character"},
		{"git push main", " ", "is empty"},
		{`command = "git push main"`, `tool = "mcp__a__.*"`, "is not a tool's name"},
		{`command = "git push main"`, `path = "src/{a,b}"`, "is not a path's pattern"},
		{`command = "git push main"`, `path = 'src\a'`, "with / between folders"},
		{"command = \"git push main\"\n", "", "line 1: this rule matches nothing"},
		{"reason", "path", "line 1: this rule has more than one"},
		{"reason", "then", "line 4: \"then\" is already set on line 3"},
		{"then = \"ask\"\n", "", "line 1: this rule does not say what happens"},
		{`"ask"`, `"allow"`, "line 3: \"allow\" is not what a rule can do"},
		{clean, strings.Repeat(clean, 1001), "line 4001: this passes the limit of 1,000 rules"},
	} {
		_, err := rules.Parse([]byte(strings.Replace(clean, c.from, c.to, 1)))
		Contains(t, fmt.Sprint(err), c.want)
	}
}

func TestAFileThatCannotBeReadIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(name string){
		"is larger than 1 MiB":     func(name string) { Write(name, strings.Repeat("#\n", 1<<19)+clean) },
		"is not a regular file":    func(name string) { Check(syscall.Mkfifo(name, 0o600)) },
		"cannot be opened":         func(name string) { Check(os.Symlink("gone", name)) },
		"can be written by anyone": func(name string) { Write(name, clean); Check(os.Chmod(name, 0o666)) },
	} {
		dir := TempDir(t)
		spoil(dir + "/rules.toml")
		set := rules.Load(dir, dir)
		Equal(t, "rules", len(set.Rules), 0)
		Contains(t, fmt.Sprint(set.Wrong), dir+"/rules.toml "+want)
	}
}

func TestPathPatterns(t *testing.T) {
	place := rules.Place{Root: "/home/dev/shop", Home: "/home/dev"}
	for _, c := range []struct {
		pattern, name string
		want          rules.Match
	}{
		{"migrations/**", "/home/dev/shop/migrations/a/b.sql", rules.Yes},
		{"migrations/**", "/home/dev/shop/api/migrations/b.sql", rules.No},
		{"migrations/", "/home/dev/shop/api/migrations/b.sql", rules.Yes},
		{"./db/*.sql", "/home/dev/shop/db/a.sql", rules.Yes},
		{"/db/*.sql", "/home/dev/shop/db/old/a.sql", rules.No},
		{"**/prod/**/*.tf", "/home/dev/shop/prod/a.tf", rules.Yes},
		{"app/[id]/*", "/home/dev/shop/app/[id]/page.tsx", rules.Yes},
		{"*.sql", "/home/dev/other/a.sql", rules.No},
		{"~/other", "/home/dev/other/a.sql", rules.Yes},
		{"/srv/**", "/srv/a", rules.Yes},
		{"migrations/**", "\xff/migrations/a", rules.Maybe},
	} {
		Equal(t, c.pattern+" on "+c.name, rules.Rule{Paths: []string{c.pattern}}.OfPath(c.name, place), c.want)
	}
}
