package programs

import (
	"strings"
	"testing"
)

func TestGit(t *testing.T) {
	checkGravest(t, Destructive,
		"git checkout HEAD~3 app.py", "git checkout -qf main", "git checkout .", "git checkout src/a.ts", "git -C x reset --har", "git restore a", "git restore -SW a",
		"git worktree remove --force w", "git update-ref -d refs/heads/x", "git gc --prune=now", "git -c gc.reflogExpire=now gc", "git reflog expire --all",
		"git push origin +main", "git push origin :old", "git push -n --no-dry-run -f", "git stash drop", "git remote rm origin", "git submodule deinit -f m",
		"git lfs prune", "git-lfs migrate import", "git fetch origin +main:main", "git branch -D x", "git -C x branch -C a b", "git tag -d v1", "git clean -xdf", "git notes remove")
	checkGravest(t, Publishes, "git push", "git subtree push -P a origin b", "git lfs push origin", "git svn dcommit")
	checkGravest(t, 0,
		"git rm --cached a.log", "git checkout main", "git checkout release/1.2", "git checkout -b x origin/x", "git restore --staged a", "git push -fn", "git gc",
		"git -C x branch", "git -C x switch main", "git -p checkout main",
		"git stash pop", "git worktree remove w", "git rebase --continue", "git rebase --help", "git clean -h", "git commit -m drop", "git log --grep reset", "git remote -v")
}

func TestOtherVersionControlAndForges(t *testing.T) {
	checkGravest(t, Destructive,
		"hg strip 3", "hg update -C", "svn revert -R .", "jj abandon", "gh repo delete a/b", "gh release delete-asset v1 a", "gh repo deploy-key delete 1",
		"gh api -X DELETE repos/a/b", "glab variable delete A", "gh secret remove A")
	checkGravest(t, Publishes,
		"hg push", "jj git push", "gh pr merge 7", "gh release create v1", "glab mr merge 1", "gh api -X PUT repos/a/b/pulls/1/merge", "gh secret set A", "gh workflow disable ci")
	checkGravest(t, 0, "hg status", "gh release view", "gh -R a/b release list", "gh release download v1", "gh pr create --title delete", "gh search issues delete", "gh repo delete --help")
}

func TestDatabasesAndMigrations(t *testing.T) {
	checkGravest(t, Destructive,
		"dropdb -h db shop", "pg_restore --clean a", "mysqladmin drop shop", "mongorestore --drop", "redis-cli -n 1 DEL a", "nodetool -h db decommission", "etcdctl del a",
		"kafka-topics.sh --delete", "rabbitmqctl purge_queue q", "prisma migrate reset", "knex migrate:rollback", "rails db:drop", "python manage.py flush",
		"php artisan migrate:fresh", "alembic downgrade -1", "flyway clean", "goose postgres x down", "mix ecto.drop", "supabase db reset", "supabase projects delete p",
		"turso db destroy d", "pscale branch delete d b", "neonctl branches reset b")
	checkGravest(t, Publishes, "prisma migrate deploy", "supabase db push", "supabase functions deploy f", "pscale deploy-request deploy d 1")
	checkGravest(t, 0,
		"redis-cli GET del", "pg_restore -l a", "prisma generate", "prisma migrate dev", "rails db:migrate", "python manage.py migrate", "alembic upgrade head",
		"supabase status", "supabase stop", "supabase db diff", "supabase migration up", "turso db list", "mix test")
}

func TestDisksAndTheSystem(t *testing.T) {
	checkGravest(t, Destructive,
		"mkfs.ext4 /dev/sda1", "wipefs -a /dev/sda", "gdisk /dev/sda", "parted /dev/sda set 1 boot on", "zfs destroy a/b", "lvremove a/b", "diskutil eraseDisk a b c",
		"restic forget", "shutdown -h", "systemctl stop nginx", "service nginx stop", "crontab -r", "pkill sshd", "userdel a", "iptables -F", "ip link set eth0 down")
	checkGravest(t, 0,
		"fdisk -l", "parted /dev/sda print", "wipefs /dev/sda", "zfs destroy -n a/b", "lvresize -L +1G a/b", "kill -0 1", "systemctl status stop", "crontab -l", "iptables -L", "ip addr")
}

func TestCommandsThatOnlyRead(t *testing.T) {
	checkReads(t, true, "git status", "git -C x log -p a", "git diff a b", "git show HEAD:a", "git blame a", "git grep x a")
	checkReads(t, false, "git diff --output=a", "git log --out a", "git grep -O x", "git add a", "git apply a", "git checkout a")
}

func checkReads(t *testing.T, want bool, commands ...string) {
	t.Helper()
	for _, command := range commands {
		call := Match(strings.Fields(command))
		if got := call.OnlyReads(); got != want {
			t.Errorf("%s only reads: got %v, want %v", command, got, want)
		}
	}
}
