package programs

// disks are the programs that manage partitions, file systems and volumes.
func disks() []Program {
	return []Program{
		{Names: []string{"mkfs"}, Traits: Suffixed, Rules: []Rule{destroysWithout("-V", "--version")}},
		{Names: []string{"mke2fs", "newfs", "newfs_apfs", "newfs_hfs", "newfs_msdos", "mkdosfs", "mkntfs", "mkswap", "blkdiscard", "cfdisk", "cgdisk", "nwipe", "scrub", "resize2fs"}, Earns: Destructive},
		{Names: []string{"wipefs"}, Rules: []Rule{destroysWith("-a", "--all", "-o", "--offset").lacking("-n", "--no-act")}},
		{
			Names: []string{"fdisk", "sfdisk"},
			Rules: []Rule{destroysWithout("-l", "--list*", "-x", "-d", "--dump", "-J", "--json", "-s", "-F", "-n", "--no-act", "-v", "-V", "--verify", "--version")},
		},
		{Names: []string{"gdisk"}, Rules: []Rule{destroysWithout("-l")}},
		{Names: []string{"sgdisk"}, Rules: []Rule{destroysWith("-z", "-Z", "--zap*", "-o", "--clear", "-d", "--delete", "-n", "--new", "-l", "--load-backup", "-R", "--replicate", "-g").lacking("-P", "--pretend")}},
		{
			Names: []string{"parted"},
			Rules: []Rule{
				destroysOnWord("mklabel*", "mktable*", "mkpart*", "rm", "rm *", "resize*", "move", "move *", "name", "name *", "set", "set *", "toggle*", "disk_*", "type", "rescue*"),
				{Without: []string{"-l", "--list", "-v", "--version"}, If: func(c *Call) bool { return len(c.operandTexts()) <= 1 }, Earns: Destructive},
			},
		},
		{Names: []string{"fsck", "e2fsck", "xfs_repair"}, Traits: Suffixed, Rules: []Rule{destroysWith("-y", "-L")}},
		{Names: []string{"badblocks"}, Rules: []Rule{destroysWith("-w")}},
		{Names: []string{"hdparm"}, Rules: []Rule{destroysWith("--security-erase*", "--trim-sector-ranges*", "--write-sector", "--sanitize-*erase", "--make-bad-sector")}},
		{Names: []string{"nvme"}, Rules: []Rule{destroysOn("format", "sanitize", "delete-ns", "write", "write-zeroes")}},
		{Names: []string{"lvremove", "vgremove", "pvremove", "lvreduce", "vgreduce", "pvcreate"}, Rules: []Rule{destroysWithout("-t", "--test")}},
		{Names: []string{"lvresize"}, Rules: []Rule{{Without: []string{"-t", "--test"}, If: func(c *Call) bool { return !AnyMatches(c.Args, "*+*") }, Earns: Destructive}}},
		{Names: []string{"lvm"}, Rules: []Rule{destroysOn("*remove", "*reduce", "pvcreate").lacking("-t", "--test")}},
		{Names: []string{"dmsetup"}, Rules: []Rule{destroysOn("remove", "remove_all", "wipe_table")}},
		{Names: []string{"mdadm"}, Rules: []Rule{destroysWith("--zero-superblock", "-C", "--create", "-S", "--stop", "--fail", "-r", "--remove")}},
		{Names: []string{"losetup"}, Rules: []Rule{destroysWith("-d", "-D", "--detach*")}},
		{Names: []string{"swapoff"}, Earns: Privileged},
		{Names: []string{"zfs"}, Rules: []Rule{destroysOn("destroy", "rollback").lacking("-n"), destroysOn("receive", "recv").given("-F").lacking("-n")}},
		{Names: []string{"zpool"}, Rules: []Rule{destroysOn("destroy", "labelclear", "remove", "detach", "offline", "create").lacking("-n")}},
		{Names: []string{"btrfs"}, Rules: []Rule{destroysOn("su* d*", "d* delete", "d* remove", "rescue zero-log", "replace start"), destroysWith("--repair", "--init-*-tree")}},
		{
			Names: []string{"diskutil"},
			Rules: []Rule{destroysOn("erase*", "secureErase", "zeroDisk", "randomDisk", "reformat", "partitionDisk", "splitPartition", "mergePartitions", "* delete*", "* erase*")},
		},
		{Names: []string{"asr"}, Rules: []Rule{destroysWith("--erase")}},
		{Names: []string{"gpt", "gpart"}, Rules: []Rule{destroysOn("destroy", "remove", "delete")}},
	}
}
