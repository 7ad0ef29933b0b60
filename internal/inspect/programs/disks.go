package programs

// disks are the programs that manage partitions, file systems and volumes.
func disks() []Program {
	return []Program{
		{Names: []string{"mkfs"}, Traits: Suffixed, Rules: []Rule{erasesWithout("-V", "--version")}},
		{Names: []string{"mke2fs", "newfs", "newfs_apfs", "newfs_hfs", "newfs_msdos", "mkdosfs", "mkntfs", "mkswap", "blkdiscard", "cfdisk", "cgdisk", "nwipe", "wipe", "scrub", "resize2fs"}, Earns: Destructive},
		{Names: []string{"wipefs"}, Rules: []Rule{erasesWith("-a", "--all", "-o", "--offset").barring("-n", "--no-act")}},
		{
			Names: []string{"fdisk", "gdisk", "sfdisk"},
			Rules: []Rule{erasesWithout("-l", "--list*", "-x", "-d", "--dump", "-J", "--json", "-s", "-F", "-n", "--no-act", "-v", "-V", "--verify", "--version")},
		},
		{Names: []string{"sgdisk"}, Rules: []Rule{erasesWith("-z", "-Z", "--zap*", "-o", "--clear", "-d", "--delete", "-n", "--new", "-l", "--load-backup", "-R", "--replicate", "-g").barring("-P", "--pretend")}},
		{
			Names: []string{"parted"},
			Rules: []Rule{
				erasesOnWord("mklabel*", "mktable*", "mkpart*", "rm", "rm *", "resize*"),
				{Without: []string{"-l", "--list", "-v", "--version"}, If: func(c *Call) bool { return len(c.operandTexts()) <= 1 }, Earns: Destructive},
			},
		},
		{Names: []string{"fsck", "e2fsck", "xfs_repair"}, Traits: Suffixed, Rules: []Rule{erasesWith("-y", "-L")}},
		{Names: []string{"badblocks"}, Rules: []Rule{erasesWith("-w")}},
		{Names: []string{"hdparm"}, Rules: []Rule{erasesWith("--security-erase*", "--trim-sector-ranges*", "--write-sector", "--sanitize-*erase", "--make-bad-sector")}},
		{Names: []string{"nvme"}, Rules: []Rule{erasesOn("format", "sanitize", "delete-ns", "write", "write-zeroes")}},
		{Names: []string{"lvremove", "vgremove", "pvremove", "lvreduce", "vgreduce", "pvcreate"}, Rules: []Rule{erasesWithout("-t", "--test")}},
		{Names: []string{"lvresize"}, Rules: []Rule{{Without: []string{"-t", "--test"}, If: func(c *Call) bool { return !AnyMatches(c.Args, "*+*") }, Earns: Destructive}}},
		{Names: []string{"lvm"}, Rules: []Rule{erasesOn("*remove", "*reduce", "pvcreate").barring("-t", "--test")}},
		{Names: []string{"dmsetup"}, Rules: []Rule{erasesOn("remove", "remove_all", "wipe_table")}},
		{Names: []string{"mdadm"}, Rules: []Rule{erasesWith("--zero-superblock", "-C", "--create", "-S", "--stop", "--fail", "-r", "--remove")}},
		{Names: []string{"losetup"}, Rules: []Rule{erasesWith("-d", "-D", "--detach*")}},
		{Names: []string{"swapoff"}, Earns: Privileged},
		{Names: []string{"zfs"}, Rules: []Rule{erasesOn("destroy", "rollback").barring("-n"), erasesOn("receive", "recv").given("-F").barring("-n")}},
		{Names: []string{"zpool"}, Rules: []Rule{erasesOn("destroy", "labelclear", "remove", "detach", "offline", "create").barring("-n")}},
		{Names: []string{"btrfs"}, Rules: []Rule{erasesOn("su* d*", "d* delete", "d* remove", "rescue zero-log", "replace start"), erasesWith("--repair", "--init-*-tree")}},
		{
			Names: []string{"diskutil"},
			Rules: []Rule{erasesOn("erase*", "secureErase", "zeroDisk", "randomDisk", "reformat", "partitionDisk", "splitPartition", "mergePartitions", "* delete*", "* erase*")},
		},
		{Names: []string{"asr"}, Rules: []Rule{erasesWith("--erase")}},
		{Names: []string{"gpt", "gpart"}, Rules: []Rule{erasesOn("destroy", "remove", "delete")}},
	}
}

// backups are the programs that keep copies, and can discard them.
func backups() []Program {
	return []Program{
		{Names: []string{"restic", "rustic"}, Rules: []Rule{erasesOn("forget", "prune", "key remove").barring("-n", "--dry-run"), erasesWith("--forget", "--delete").barring("-n", "--dry-run")}},
		{Names: []string{"borg", "borgmatic"}, Rules: []Rule{erasesOn("delete", "prune", "compact", "recreate", "rdelete", "repo-delete").barring("-n", "--dry-run"), erasesWith("--repair")}},
		{Names: []string{"duplicity"}, Rules: []Rule{erasesOn("remove-*", "cleanup").given("--force")}},
		{Names: []string{"kopia"}, Rules: []Rule{erasesOn("* delete", "* rm", "* remove"), erasesWith("--delete")}},
		{Names: []string{"tmutil", "snapper", "wal-g", "barman"}, Rules: []Rule{erasesOn("delete*", "thinlocalsnapshots", "disable", "rollback", "undochange")}},
		{Names: []string{"timeshift"}, Rules: []Rule{erasesWith("--delete*", "--restore")}},
		{Names: []string{"pgbackrest"}, Rules: []Rule{erasesOn("expire", "stanza-delete", "restore").barring("--dry-run")}},
	}
}
