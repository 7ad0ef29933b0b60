package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/inspect/ruling"
	. "approvalbot/test/kit"
)

func rule(key, pattern, then string) string {
	return fmt.Sprintf("[[rule]]\n%s = %q\nthen = %q\n", key, pattern, then)
}

func (s shop) userRules(text string) { Write(s.dataDir+"/rules.toml", text) }

func TestNothingHidesACommandFromARule(t *testing.T) {
	s := newShop(t)
	s.write(".approvalbot.toml", rule("command", "git push main", "deny")+`reason = "main deploys"`+"\n"+rule("command", "eslint", "ask")+rule("command", "./run.sh", "ask")+rule("command", "ls -r", "ask"))
	s.expect(t, ruling.Deny, ruling.Rule, "git push origin main", "/usr/bin/git -C . push -u origin main", "timeout 9 env A=b git push origin main", "ls && bash -c 'git push origin main'",
		"B=main; git push origin $B", "echo $(git push origin main)", "cd src && git push origin main", "sudo git push -f origin main",
		"git push origin HEAD:main", "git push origin +refs/heads/main", "git checkout main && git merge fix/login && git push", "git switch main; git push -u origin HEAD")
	s.expect(t, ruling.Ask, ruling.Rule, "npm run lint", "npx eslint src", "bash run.sh", "ls -lr", `git push origin "$BRANCH"`)
	s.expect(t, ruling.Pass, "", "git push origin fix/main", "git log main push", `git commit -m "git push main"`, `git commit -m "$A" "$B"`, "echo git push main", "cat run.sh",
		"git push", "git checkout -b next main && git push", "git switch -c next main && git push", "git checkout main -- run.sh && git push", "git checkout main && git push --tags")
	Equal(t, "why", s.weigh(s.bash("git push origin main")).Why(), "a rule says so (main deploys)")
	Equal(t, "why, with no reason", s.weigh(s.bash("eslint")).Why(), "a rule says so (.approvalbot.toml line 5)")

	elsewhere := s.bash("cd shop && git push origin main")
	elsewhere.Directory = s.home
	Equal(t, "from outside the project", s.weigh(elsewhere).Verdict, ruling.Deny)

	s.git("checkout -q main")
	s.expect(t, ruling.Deny, ruling.Rule, "git push", "git push origin")
}

func TestPathRulesMatchWhatIsWrittenOrDeleted(t *testing.T) {
	s := newShop(t)
	s.userRules(rule("path", "migrations/**", "ask") + rule("path", "*.lock", "deny") + rule("path", "src/cart.ts", "deny") + rule("path", "~/.zshrc", "ask"))
	s.write("dist/deep/a.lock", "built")
	s.expect(t, ruling.Ask, ruling.Rule, "touch migrations/002.sql", "cd migrations && echo >> 001.sql", "sed -i s/a/b/ migrations/*.sql", "cp run.sh migrations/", "git rm -r migrations",
		"mv migrations old", "echo a >> ~/.zshrc", "rm MIGRATIONS/001.sql")
	s.expect(t, ruling.Deny, ruling.Rule, "echo > web/yarn.lock", "rm -rf dist", "git reset --hard")
	s.expect(t, ruling.Pass, "", "cat migrations/001.sql", "git add migrations", "cp migrations/001.sql /tmp/", "sqlite3 a.db < migrations/001.sql", "touch src/migrations.ts", "sed s/a/b/ migrations/001.sql")
	Equal(t, "a write", s.weigh(s.put("migrations/002.sql", "a")).Verdict, ruling.Ask)
}

func TestPassLiftsOnePartOfTheUsersOwn(t *testing.T) {
	s := newShop(t)
	lifts := rule("command", "terraform apply", "pass") + rule("command", "rm notes", "pass") + rule("command", "npm run ship", "pass") + rule("command", "sudo", "pass") +
		rule("command", "psql test_*", "pass") + rule("command", "approvalbot", "pass") + rule("path", ".env", "pass") + rule("path", ".claude/**", "pass") + rule("tool", "mcp__linear__*", "pass") +
		rule("tool", "mcp__my_shop__*", "pass")
	s.write(".approvalbot.toml", lifts)
	s.expect(t, ruling.Ask, "", "terraform apply", "rm -rf notes")

	s.userRules(lifts + rule("command", "terraform apply prod*", "ask"))
	s.expect(t, ruling.Pass, ruling.Rule, "terraform apply -auto-approve", "rm -rf notes && rm -rf dist", "npm run clean", "sudo ls", "echo 'DROP TABLE a' | psql test_db", "rm .env")
	s.expect(t, ruling.Ask, "", "terraform apply && git reset --hard", "terraform apply prod.plan", "./terraform apply", "sudo git clean -fd", "terraform apply $(rm ../letter.txt)",
		"echo 'DROP TABLE a' | psql shop", "rm .env ../letter.txt", "vercel --prod", "npm run ship")
	s.expect(t, ruling.Ask, ruling.SwitchesOff, "approvalbot uninstall", "echo {} > .claude/settings.json")
	Equal(t, "a tool", s.weigh(s.mcp("linear__delete_issue", "{}")).Verdict, ruling.Pass)
	Equal(t, "a tool whose server's name was split early", s.weigh(s.mcp("my__shop_delete_order", "{}")).Verdict, ruling.Pass)
	Equal(t, "another tool", s.weigh(s.mcp("jira__delete_issue", "{}")).Verdict, ruling.Ask)
}

func TestACardsLossServesTheGuardOnlyWhereItIsTheSame(t *testing.T) {
	s := newShop(t)
	s.userRules(rule("command", "rm notes", "pass") + rule("path", "draft.md", "pass"))
	s.write("large.sh", strings.Repeat("# padding\n", 10_000)+"git clean -fd\n")
	for _, a := range []*action.Action{
		s.bash("git reset --hard"), s.bash("rm src/cart.ts"), s.bash("rm -rf notes"), s.bash("git push --force-with-lease"), s.bash("git push -f"),
		s.bash("bash large.sh"), s.put("draft.md", ""), s.put(".env", ""), s.mcp("shell__run", `{"command": "rm -rf src"}`),
	} {
		got := guard.WeighFound(a, guard.Look(a.Subject(), s.dataDir), copies.Keeper{DataDir: s.dataDir})
		Equal(t, fmt.Sprint(a.Parts), fmt.Sprint(got.Ruling), fmt.Sprint(s.weigh(a)))
	}
}

func TestAWrongFileHoldsAllButAPlainRead(t *testing.T) {
	s := newShop(t)
	s.userRules(rule("command", "npm", "pass"))
	s.write(".approvalbot.toml", rule("command", "ls", "allow"))
	s.expect(t, ruling.Ask, ruling.WrongRules, "npm test", "echo a > b", "git commit -m a", "ls | $PAGER")
	s.expect(t, ruling.Pass, "", "cd src && ls -la 2>/dev/null", "git status | head", "grep -r a . 2>&1")
	Contains(t, s.weigh(s.put("a.ts", "a")).Reason, s.root+`/.approvalbot.toml line 3: "allow" is not what a rule can do`)
	Equal(t, "a read", s.weigh(s.call(action.Read, "Read", action.Path{Name: "a.ts"})).Verdict, ruling.Pass)
}

func TestACardsContextSaysWhetherARuleHoldsIt(t *testing.T) {
	s := newShop(t)
	s.userRules(rule("command", "vitest", "ask") + rule("command", "eslint", "pass") + rule("path", "migrations", "deny"))
	for a, want := range map[*action.Action]bool{s.bash("npm test"): true, s.bash("npm run lint"): false, s.put("migrations/2.sql", "a"): true, s.put("a.ts", "a"): false} {
		context, _ := guard.Look(a.Subject(), s.dataDir).Context.Get()
		Equal(t, fmt.Sprint(a.Parts), context.Ruled, want)
	}
}
