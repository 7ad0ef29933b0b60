package programs

import (
	"slices"
	"strings"
)

// storage are the clients of object stores.
func storage() []Program {
	return []Program{
		{
			Names:   []string{"gsutil"},
			Options: valued("-h", "-o", "-u", "-i"),
			Copies:  []string{"cp"},
			Earns:   Network,
			Rules: []Rule{
				destroysOn("rm|rb|mv"),
				destroysOn("rsync").given("-d").lacking("-n"),
				publishesOn("acl|defacl|iam|lifecycle|cors|web|retention|versioning set|ch"),
				uploadsOn("cp"),
				uploadsOn("rsync").lacking("-n"),
			},
		},
		{
			Names:   []string{"s3cmd", "s4cmd", "s5cmd"},
			Options: passwordOptions("--secret_key", "--access_token"),
			Copies:  []string{"cp", "get"},
			Earns:   Network,
			Rules: []Rule{
				destroysOn("del|rm|rb|mv|expire|delpolicy").lacking("-n"),
				destroysOn("sync").given("--delete*").lacking("-n"),
				publishesOn("setacl|setpolicy"),
				uploadsOn("put|cp|sync").lacking("-n"),
			},
		},
		{
			Names:     []string{"mc", "mcli"},
			Passwords: []Place{{Needs: "alias", After: "set", Skip: 3}, {Needs: "user", After: "add", Skip: 2}},
			Rules: []Rule{
				destroysOn("rm|rb|mv", "admin user|group|policy rm|remove", "admin service stop"),
				destroysOn("mirror").given("--remove", "--overwrite"),
				publishesOn("anonymous|policy set|set-json"),
				connectsOn("ls|cp|cat|mb|mirror|rm|rb|mv|admin"),
			},
		},
		{
			Names:     []string{"rclone"},
			Passwords: []Place{{After: "obscure"}},
			Copies:    []string{"copy", "copyto"},
			Earns:     Network,
			Rules:     []Rule{destroysOn("delete|deletefile|purge|rmdir|rmdirs|cleanup|sync|bisync|move|moveto|dedupe", "config delete").lacking("-n")},
		},
		{
			Names: []string{"azcopy"},
			Earns: Network,
			Rules: []Rule{destroysOn("rm|remove"), destroysOn("sync").given("--delete-destination"), uploadsOn("copy|cp|sync")},
		},
		{Names: []string{"b2"}, Earns: Network, Rules: []Rule{destroysOn("rm|delete-*", "bucket|file|key delete"), uploadsOn("sync")}},
		{Names: []string{"velero"}, Earns: Network, Rules: []Rule{destroysOn("delete|uninstall", "backup|restore|schedule|backup-location delete"), publishesOn("install", "restore create")}},
	}
}

// backups are the programs that keep copies, and can discard them.
func backups() []Program {
	return []Program{
		{Names: []string{"restic", "rustic"}, Options: valued("-r", "--repo", "--password-file"), Rules: []Rule{destroysOn("forget", "prune", "key remove").lacking("-n", "--dry-run"), destroysWith("--forget", "--delete").lacking("-n", "--dry-run")}},
		{Names: []string{"borg", "borgmatic"}, Rules: []Rule{destroysOn("delete", "prune", "compact", "recreate", "rdelete", "repo-delete").lacking("-n", "--dry-run"), destroysWith("--repair")}},
		{Names: []string{"duplicity"}, Rules: []Rule{destroysOn("remove-*", "cleanup").given("--force")}},
		{Names: []string{"kopia"}, Rules: []Rule{destroysOn("* delete", "* rm", "* remove"), destroysWith("--delete")}},
		{Names: []string{"tmutil", "snapper", "wal-g", "barman"}, Rules: []Rule{destroysOn("delete*", "thinlocalsnapshots", "disable", "rollback", "undochange")}},
		{Names: []string{"timeshift"}, Rules: []Rule{destroysWith("--delete*", "--restore")}},
		{Names: []string{"pgbackrest"}, Rules: []Rule{destroysOn("expire", "stanza-delete", "restore").lacking("--dry-run")}},
	}
}

// uploadsOn holds where one of the phrases copies to a URL, and not from one to a file.
func uploadsOn(phrases ...string) Rule {
	return Rule{Earns: Publishes, If: func(c *Call) bool { return c.saysAny(phrases...) && c.endsAtURL() && !c.rehearses() }}
}

// endsAtURL passes over words that may be the values of unknown options.
func (c *Call) endsAtURL() bool {
	for i, part := range slices.Backward(c.Parts) {
		if part.Role != Operand {
			continue
		}
		if strings.Contains(part.Text, "://") {
			return true
		}
		if !c.mayBeOptionValue(i) {
			return false
		}
	}
	return false
}
