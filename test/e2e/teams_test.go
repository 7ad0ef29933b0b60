package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
	"approvalbot/test/kit/openssh"
)

// The topics of the manual's routes.
const (
	production = 42
	staging    = 43
)

const teamRoutes = `[people]
lead = 111111
oncall = 222222
intern = 333333

# Production has its own topic, and the intern cannot answer there.
[[route]]
hosts = ["prod-*"]
approvers = ["lead", "oncall"]
chat = -1001234567890
topic = 42

# A script on production needs both of them.
[[route]]
hosts = ["prod-*"]
providers = ["exec"]
approvals = 2

[[route]]
hosts = ["staging-*"]
chat = -1001234567890
topic = 43
`

func withTestIDs(text string) string {
	return strings.NewReplacer("111111", fmt.Sprint(Operator.ID), "222222", fmt.Sprint(Second.ID), "-1001234567890", fmt.Sprint(Forum)).Replace(text)
}

// teamsBlocks returns the code blocks of the page for teams, with the tests' people and group in them.
func teamsBlocks(language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(Read(Root(), "docs", "teams.md"), -1) {
		blocks = append(blocks, withTestIDs(m[1]))
	}
	return blocks
}

// withTeam gives a bot topics and routes.
func withTeam(b *Bot) *Bot {
	b.Telegram.AddTopic(Forum, production)
	b.Telegram.AddTopic(Forum, staging)
	b.Routes(withTestIDs(teamRoutes))
	return b
}

func newTeam(t *testing.T) *Bot {
	return withTeam(New(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, ",", Second.ID)))
}

func TestTwoHostsInTwoTopicsAndTwoApprovers(t *testing.T) {
	t.Parallel()
	hub, server := newTeam(t), openssh.Serve(t)
	hub.Serve()
	db, web := join(machine(t, hub, server, "prod-db")), join(machine(t, hub, server, "staging-web"))
	guarded, plain := db.Spawn(nil, "exec", "touch", "ran"), web.Spawn(nil, "exec", "echo", "ran")

	card := hub.Card(" · staging-web · ")
	Equal(t, "staging's place", fmt.Sprint(card.Chat, card.Topic), fmt.Sprint(Forum, staging))
	hub.Tap(card, "Allow once")
	Equal(t, "one allow is enough for staging", plain.Wait().Stdout, "ran\n")

	card = hub.Card(" · prod-db · ")
	Equal(t, "production's place", fmt.Sprint(card.Chat, card.Topic), fmt.Sprint(Forum, production))
	allow := Token(t, card, "Allow once")
	for _, who := range []fakeapi.User{Operator, Operator, Stranger} {
		hub.TapAs(who, card, allow)
	}
	statusSays(t, hub, `"open_requests":1`)
	Equal(t, "it ran on one person's word", Exists(db.Home, "ran"), false)
	hub.TapAs(Second, card, allow)
	Equal(t, "status", guarded.Wait().Status, 0)
	Equal(t, "it ran", Exists(db.Home, "ran"), true)

	hub.Endings("owner_allow", "owner_allow")
	log := hub.Run("audit", "log", "--host", "prod-db").Stdout
	Contains(t, log, "prod-db", "lead", "oncall")
	Lacks(t, log, "staging-web")
	Lacks(t, Read(hub.LedgerPath()), "prod-db", "oncall")
}

func TestAWrongRoutesFileNeverWidens(t *testing.T) {
	t.Parallel()
	b := newTeam(t)
	good := withTestIDs(teamRoutes)
	wrong := strings.Replace(good, "approvals", "aprovals", 1)
	b.Routes(wrong)
	for _, command := range [][]string{{"serve"}, {"doctor"}, {"preview", "exec", "true"}} {
		r := b.Run(command...)
		Equal(t, command[0], r.Status, 1)
		Contains(t, r.Stdout+r.Stderr, "routes.toml line 17", "approvers, approvals")
	}

	b.Routes("[[route]]\napprovals = 3")
	b.Serve()
	Contains(t, b.Run("status", "--check").Stdout, "unhealthy", "3 must allow, but only 2 may")
	b.Routes(wrong)
	Contains(t, b.Run("exec", "true").Stderr, "3 must allow, but only 2 may")
	Equal(t, "status", b.Run("status").Status, 0)
	checked := b.Run("status", "--check")
	Equal(t, "status --check", checked.Status, 1)
	Contains(t, checked.Stdout, "last good routes", "line 17")

	b.Routes(good + "[[route]]\napprovers = ['intern']")
	b.Telegram.BanTopic(Forum, staging, fakeapi.TopicClosed)
	Contains(t, b.Run("doctor").Stdout, "topic 42 can be reached", "topic 43, of the route on line 19", "closed",
		"(routes.toml line 23) cannot be met", "intern, in the route on line 23, is no operator")
}

func TestTheCommandsForTeams(t *testing.T) {
	t.Parallel()
	b := newcomer(t)
	b.Dir = filepath.Join(b.Home, ".local", "state", "approvalbot")
	b.Env = append(b.Env, "BOT_DATA_DIR=")
	Check(os.Symlink(Binary(), filepath.Join(b.Home, "bin", "approvalbot")))
	b.Program("ssh", "exit 1")
	blocks := teamsBlocks("sh")
	next := func() string {
		t.Helper()
		cmd := exec.Command("sh", "-ec", blocks[0])
		cmd.Env = b.Env
		cmd.Dir = b.Home
		r := Spawn(t, cmd).Wait()
		if r.Status != 0 {
			t.Fatalf("%s: %+v", blocks[0], r)
		}
		blocks = blocks[1:]
		return r.Stdout
	}
	Write(filepath.Join(b.Dir, "config.env"), "TELEGRAM_BOT_TOKEN="+b.Telegram.Token())
	Write(filepath.Join(b.Dir, "operators"), fmt.Sprintln(Operator.ID))
	next()
	withTeam(b).Routes(teamsBlocks("toml")[0])
	b.Serve()
	checked := next()
	Contains(t, checked, "topic 42 can be reached", teamsBlocks("text")[0])
	Lacks(t, checked, "cannot be met")
	Contains(t, next(), "3 in force")

	script := b.Spawn(nil, "exec", "--ssh", "deploy@prod-db", "--", "true")
	card := b.Card("prod-db")
	b.TapAs(Second, card, Token(t, card, "Deny"))
	script.Wait()
	b.Endings("owner_deny")
	logged := next()
	Contains(t, logged, "prod-db", "bo (")

	b.Stop(syscall.SIGTERM)
	next()
	Check(os.RemoveAll(filepath.Join(b.Home, ".local")))
	next()
	Equal(t, "the restored log", b.Run("audit", "log", "--host", "prod-db").Stdout, logged)

	Write(filepath.Join(b.Dir, "config.env"), "TELEGRAM_BOT_TOKEN=123456:"+strings.Repeat("x", 35)) // revoked
	Write(filepath.Join(b.Home, "bot-token"), b.Telegram.Token())
	next()
	b.Serve()
	next()
	statusSays(t, b, `"operators":2`)
	Equal(t, "blocks that were not run", len(blocks), 0)
}
