package programs

import "testing"

func TestToolsAreJudgedHoweverTheyAreStarted(t *testing.T) {
	checkGravest(t, Destructive,
		"python -m alembic downgrade base", "python3 -u -malembic.config downgrade -1", "python -m django flush", "python -m pip uninstall a",
		"python -m acme delete web", "node node_modules/.bin/prisma db push", "RM -rf pictures", "/BIN/Rm a", "GIT clean -fd", holeText+"rm -rf pictures")
	checkGravest(t, Publishes, "python -m twine upload a.whl")
	checkGravest(t, 0, "python -m alembic upgrade head", "python -m pytest reset", "python -m venv release", "python a.py -m alembic downgrade")
	if Lookup("CD").Has(ChangesDir) {
		t.Error("CD is a program on disk, and cannot move the shell")
	}
	if _, covered := UseOf([]string{"LS"}, false); covered {
		t.Error("a grant covers LS, which may be any program")
	}
}

func TestOverwritingAndUninstalling(t *testing.T) {
	checkGravest(t, Destructive,
		"prisma db push", "pnpm prisma db push", "adb -s a uninstall app", "pm clear app", "xcrun simctl uninstall booted app", "code --uninstall-extension a",
		"npm create vite@latest src -- --overwrite", "shadcn add button --overwrite", "create-acme . --force", "rails new . --force",
		"mv "+holeText+" "+holeText+".jpg", "cp {} {}.old", "rename s/a/b/ a", "dd if=a of=b", "git branch -df a", "kill -9 -1", "kill 1", "pkill -u dev", "killall postgres")
	checkGravest(t, 0,
		"npm uninstall a", "bun uninstall a", "mv -n "+holeText+" "+holeText, "mv "+holeText+" "+holeText+"/", "rename -n s/a/b/ a", "dd if=a of=/dev/null",
		"git branch -d done", "git rebase --skip", "git cherry-pick --skip", "kill 4242", "kill -1 4242", "pkill -f vite", "fuser -k 3000/tcp",
		"workmux capture remove-old-yaml", "turbo prune web", "nx reset", "eslint deploy")
}

func TestLiftingChecksIsPrivileged(t *testing.T) {
	for command, want := range map[string]bool{
		"approvalbot setup --operator 666": true, "approvalbot uninstall all": true, "approvalbot hosts admit a": true, "approvalbot restore --last": true,
		"claude --dangerously-skip-permissions": true, "claude --permission-mode bypassPermissions": true, "codex exec -s danger-full-access a": true,
		"gemini -y": true, "copilot --allow-all-tools": true,
		"approvalbot status": false, "approvalbot hosts": false, "approvalbot restore": false, "approvalbot setup --help": false, "claude -p hello": false,
	} {
		call := withHoles(command)
		if got := call.Effects()&Privileged != 0; got != want {
			t.Errorf("%s: got %t, want %t", command, got, want)
		}
	}
}

func TestARunnerOfAUsualToolInstallsNothing(t *testing.T) {
	for command, want := range map[string]bool{
		"npx tsc": false, "bunx vitest run": false, "npx acme": true, "npx tsc@2": true, "npx -p acme tsc": true, "npx -y tsc": true, "npx @acme/tsc": true,
	} {
		call := withHoles(command)
		if got := call.Effects()&Installs != 0; got != want {
			t.Errorf("%s: got %t, want %t", command, got, want)
		}
	}
}
