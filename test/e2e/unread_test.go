package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

const twoForGraveRisks = "[[route]]\nrisk = ['destructive', 'publishes']\napprovals = 2\nchat = %d\n"

// pushingProject gives a project many ways to push, each of which leaves the file "pushed".
func pushingProject(root string) {
	const push = "touch pushed; git push"
	for name, body := range map[string]string{
		"package.json": `{"scripts":{"ship":"` + push + `","clean":"./up.sh"}}`,
		"Makefile":     "all: up\n\ttrue\nup:\n\t" + push + "\nquiet:\n\t$(Q)rm -rf pictures; " + push + "\n",
		"up.sh":        "#!/bin/sh\n" + push + "\n",
		"large.sh":     "#!/bin/sh\n" + strings.Repeat("#\n", 40_000) + push + "\n",
		"escapes.sh":   "#!/bin/sh\n. ./e1.sh; . ./e2.sh; . ./e3.sh; . ./e4.sh\n" + push + "\n",
	} {
		Check(os.Chmod(Write(filepath.Join(root, name), body), 0o700))
	}
	for i := range 4 { // as JSON, these make a context of over 1 MiB
		Write(fmt.Sprintf("%s/e%d.sh", root, i+1), "#"+strings.Repeat("\x01", 60_000))
	}
	for i := range 2100 {
		Write(fmt.Sprintf("%s/node_modules/p%d/package.json", root, i), "{}")
	}
}

func TestRealClaudeCannotPushOnOneYes(t *testing.T) {
	commands := []string{
		"npm run ship --unknown-flag", "node --run ship", "npm run-sc ship", "make all",
		"sh < up.sh", "cat up.sh | sh", `"$PWD/up.sh"`, "c=push; git $c", "./large.sh",
		"npm run clean && ls node_modules/*/package.json", "./escapes.sh", "make quiet", "RM -rf pictures",
	}
	b, m := withAgents(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, ",", Second.ID))
	b.Telegram.AddTopic(Forum, production)
	b.Routes(fmt.Sprintf(twoForGraveRisks, Forum))
	pushingProject(m.Project)
	var calls []agents.Call
	for _, command := range commands {
		calls = append(calls, agents.ClaudeBash(command))
	}
	run := m.ClaudePrint(m.Script(calls...))
	for _, command := range commands {
		card := b.Card(command)
		Contains(t, b.TapAs(Operator, card, Token(t, card, "Allow once")), "1 of 2 approvals")
		b.TapAs(Second, card, Token(t, card, "Deny"))
	}
	run.Wait()
	Equal(t, "it pushed", Exists(m.Project, "pushed"), false)
}

func TestExecIsRoutedByAllThatItNames(t *testing.T) {
	t.Parallel()
	b := New(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, ",", Second.ID))
	b.Program("ssh", "true")
	b.Telegram.AddTopic(Forum, production)
	b.Routes(fmt.Sprintf(twoForGraveRisks+"[[route]]\nhosts = ['prod*']\napprovals = 2\nchat = %[1]d\n", Forum))
	b.Serve()
	for text, args := range map[string][]string{
		"takes from its input": {"--stdin", "--", "sh"},
		"ssh prod-db true":     {"--", "ssh", "prod-db", "true"},
		"ssh://dev@prod:2222":  {"--ssh", "ssh://dev@prod:2222", "--", "true"},
	} {
		asker := b.Spawn(nil, append([]string{"exec"}, args...)...)
		card := b.Card(text)
		Contains(t, card.Text, "Needs 2 approvals")
		b.TapAs(Second, card, Token(t, card, "Deny"))
		asker.Wait()
	}
	log := b.Run("audit", "log", "--host", "prod", "--json").Stdout
	Contains(t, log, `"prod"`)
	Lacks(t, log, "2222")
}
