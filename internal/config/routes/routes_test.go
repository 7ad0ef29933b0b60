package routes_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/config/routes"
	"approvalbot/internal/safefile"
	. "approvalbot/test/kit"
)

var choices = routes.Choices{Providers: []string{"claude", "exec"}, Hints: []string{"destructive", "network"}}

const clean = `[people]
lead = 111111
oncall = 222222

[[route]]
hosts = ["prod-*"]
directories = ["/srv/*/shop"]
providers = ["exec"]
risk = ["destructive"]
approvers = ["lead", "oncall"]
approvals = 2
chat = -1001234567890
topic = 42
`

func TestAFileReadsTheSameHoweverItIsTyped(t *testing.T) {
	const want = "{[{lead 111111} {oncall 222222}] [{5 [prod-*] [[srv * shop]] [exec] [destructive] [111111 222222] 2 -1001234567890 42}]}"
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":             clean,
		"Notepad":           "\uFEFF" + replaced("\n", "\r\n"),
		"UTF-16":            "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"no last line end":  strings.TrimSpace(clean),
		"comments and tabs": replaced("\n", " # why\n\t"),
		"capitals":          replaced("[[route]]", "[[Route]]", "hosts", "Hosts", "prod", "PROD", "exec", "Exec", `"lead"`, `"Lead"`),
		"single quotes":     replaced(`"`, "'"),
		"lone values":       replaced(`["exec"]`, `" exec "`, `["prod-*"]`, `"prod-*"`),
		"numbers in quotes": replaced("111111", `"111111"`, "42", `"42"`, "222222", "222_222"),
		"an id as approver": replaced(`"oncall"]`, "222222,]"),
		"a final slash":     replaced("shop", "shop/"),
		"all below":         replaced("shop", "shop/**"),
	} {
		file, err := routes.Parse([]byte(text), choices)
		Equal(t, name, fmt.Sprint(file, err), want+" <nil>")
	}
}

func TestAnErrorGivesTheLineAndTheChoices(t *testing.T) {
	for _, c := range []struct{ from, to, line, says string }{
		{"approvals", "aprovals", "11", "use one of: hosts, directories, providers, risk, approvers, approvals, chat, topic"},
		{`"exec"`, `"exce"`, "8", `"exce" is not a provider; use one of: claude, exec`},
		{`"destructive"`, "\n\"network\",\n\"danger\"", "11", "use one of: destructive, network"},
		{`"oncall"]`, `"oncal"]`, "10", "use one of: lead, oncall"},
		{`"oncall"]`, "\n-5]", "11", "not in [people]"},
		{"[[route]]", "[route]", "5", "two brackets"},
		{"[[route]]", "[[routes]]", "5", "[people], or [[route]]"},
		{"[[route]]", "", "6", "put [[route]] above it"},
		{"[people]", "", "2", "under no heading"},
		{"oncall =", "LEAD =", "3", "already set on line 2"},
		{"topic = 42", "hosts = 'db'", "13", "already set on line 6"},
		{"lead = 111111", `111111 = "lead"`, "2", "name first"},
		{"111111", `"@lead"`, "2", "numeric user id"},
		{"= 2\n", "= 0\n", "11", "from 1 to 20"},
		{"= 2\n", "= 21\n", "11", "from 1 to 20"},
		{"= 2\n", "= true\n", "11", "wrong kind"},
		{"= 42", "= [1, 2]", "13", "the topic's number"},
		{"chat = -1001234567890", "", "5", "a topic but no chat"},
		{"topic = 42", "[[route]]\nhosts = 'db'", "13", "changes nothing"},
		{`["lead", "oncall"]`, "[]", "10", "empty list"},
		{"prod-*", "db, prod-*", "6", "its own quotes"},
		{"prod-*", "root@db", "6", "no user"},
		{"prod-*", "prod-[", "6", "pattern"},
		{"/srv", "~", "7", "full path"},
		{"/srv/*", "/srv/**", "7", "one * for each folder"},
		{`"exec"`, "“exec”", "8", "straight quotes"},
		{`"exec"`, "exec", "8", "not TOML"},
		{"topic = 42", "topic = [", "13", "not TOML"},
		{"topic = 42", "topic", "13", "not TOML"},
		{`"exec"`, `"123456789:` + strings.Repeat("A", 35) + `"`, "8", "the long text here is not a provider"},
	} {
		_, err := routes.Parse([]byte(strings.Replace(clean, c.from, c.to, 1)), choices)
		Contains(t, fmt.Sprint(c.to, " gives ", err), "gives line "+c.line+": ", c.says)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	_, err := routes.Parse([]byte("a = "+strings.Repeat("[", 1<<20)), choices)
	Contains(t, fmt.Sprint(err), "brackets")
}

func TestTheGeneralTopicIsNoTopic(t *testing.T) {
	file := Must(routes.Parse([]byte("[[route]]\nchat = -5\ntopic = 1"), choices))
	Equal(t, "topic", file.Rules[0].Topic, 0)
}

func TestPeopleAreReadDespiteAWrongRule(t *testing.T) {
	dir := TempDir(t)
	Write(routes.Path(dir), clean+"colour = 'red'\n")
	Equal(t, "people", fmt.Sprint(Must(routes.People(dir))), "[{lead 111111} {oncall 222222}]")
	_, err := routes.Follow(dir, choices)
	Contains(t, fmt.Sprint(err), routes.Path(dir)+" line 14: ")
}

func TestTheLastGoodFileStaysInForce(t *testing.T) {
	dir := TempDir(t)
	path := routes.Path(dir)
	live := Must(routes.Follow(dir, choices))
	needing := func(approvals int) func() {
		return func() { Write(path, fmt.Sprint("[[route]]\napprovals = ", approvals)) }
	}
	for _, step := range []struct {
		name      string
		change    func()
		approvals int
		says      string
	}{
		{"made", needing(2), 2, "<nil>"},
		{"edited at once, to the same size", needing(3), 3, "<nil>"},
		{"wrong", needing(0), 3, "line 2"},
		{"emptied", func() { Write(path, "") }, 3, "holds no route"},
		{"commented out", func() { Write(path, "# [[route]]") }, 3, "holds no route"},
		{"gone", func() { Check(os.Remove(path)) }, 3, "is gone"},
		{"back", needing(4), 4, "<nil>"},
		{"open to others", func() { needing(1)(); Check(os.Chmod(path, 0o644)) }, 4, "chmod"},
		{"mended", func() { Check(os.Chmod(path, 0o600)) }, 1, "<nil>"},
	} {
		step.change()
		for range 2 {
			file, err := live.Current()
			Equal(t, step.name, file.Rules[0].Approvals, step.approvals)
			Contains(t, fmt.Sprint(step.name, ": ", err), step.says)
		}
	}
}

func TestAChangeLongAgoIsSeenByItsStamp(t *testing.T) {
	dir := TempDir(t)
	Write(routes.Path(dir), "[[route]]\napprovals = 2")
	later := time.Now().Add(time.Hour)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(later))
		live := Must(routes.Follow(dir, choices))
		Equal(t, "unchanged", Must(live.Current()).Rules[0].Approvals, 2)
		Check(safefile.WriteFile(dir, "routes.toml", []byte("[[route]]\napprovals = 3")))
		Equal(t, "replaced", Must(live.Current()).Rules[0].Approvals, 3)
	})
}

func TestARegularExpressionIsRefusedWithItsGlob(t *testing.T) {
	for line, want := range map[string]string{
		`hosts = 'prod-.*'`:             `["prod-*"]`,
		`hosts = '.*'`:                  `["*"]`,
		`hosts = 'prod.*'`:              `["prod*"]`,
		`hosts = '^prod-.+$'`:           `["prod-*"]`,
		`hosts = '.*\.example\.com'`:    `["*.example.com"]`,
		`hosts = 'db[0-9]+'`:            `["db[0-9]*"]`,
		`hosts = 'db\d{2}'`:             `["db[0-9]*"]`,
		`hosts = 'db|web'`:              `["db", "web"]`,
		`hosts = '(db|web)-.*'`:         `["db-*", "web-*"]`,
		`directories = '/home/.*/shop'`: `["/home/*/shop"]`,
		`directories = '/srv/{a,b}'`:    `["/srv/a", "/srv/b"]`,
		`directories = '^/srv/shop$'`:   `["/srv/shop"]`,
	} {
		_, err := routes.Parse([]byte("[[route]]\napprovals = 2\n"+line), choices)
		Contains(t, fmt.Sprint(line, " gives ", err), "line 3", "you probably mean "+want)
	}
	_, err := routes.Parse([]byte(`[[route]]
approvals = 2
hosts = ["10.0.0.*", "*.prod.*", "db.prod.*", "prod.*.example.com", "db[0-9]*", "db[^1]", "web-?"]
directories = ["/srv/app/(shop)/[id]", "/home/*/.config", "/srv/c++", "/srv/$id"]`), choices)
	Equal(t, "globs", err, nil)
}
