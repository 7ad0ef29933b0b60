package programs

// system are the programs that manage a machine, its users and its processes.
func system() []Program {
	return []Program{
		{Names: []string{"mount", "umount", "setcap", "modprobe", "insmod", "iptables", "nft", "ufw", "visudo"}, Earns: Privileged},
		{Names: []string{"useradd", "usermod"}, Options: Options{"-p": Password}, Earns: Privileged},
		{Names: []string{"passwd", "chpasswd"}, Traits: ReadsSecret, Earns: Privileged},
		{Names: []string{"wipefs", "fdisk", "parted", "mkswap", "blkdiscard", "userdel"}, Earns: Destructive},
		{Names: []string{"mkfs"}, Traits: Suffixed, Earns: Destructive},
		{Names: []string{"kill", "killall", "pkill", "shutdown", "reboot", "poweroff", "halt"}, Earns: Destructive},
		{
			Names:  []string{"systemctl", "launchctl", "service"},
			Traits: VerbAnywhere,
			Verbs:  Verbs{{Names: []string{"stop", "disable", "mask", "kill", "unload", "reboot", "poweroff"}, Earns: Destructive}},
		},
		{Names: []string{"at", "batch"}, Runs: Later},
		{Names: []string{"crontab"}, Runs: Later, Rules: []Rule{{With: []string{"-r"}, Earns: Destructive}}},
	}
}
