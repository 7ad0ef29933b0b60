package programs

import "slices"

// system are the programs that manage a machine, its users and its processes.
func system() []Program {
	return slices.Concat(accounts(), processes(), services(), machineSettings(), firewalls())
}

func accounts() []Program {
	return []Program{
		{Names: []string{"visudo", "adduser", "groupadd", "groupmod", "gpasswd", "chsh"}, Earns: Privileged},
		{Names: []string{"useradd", "usermod"}, Options: Options{"-p": Password}, Earns: Privileged},
		{Names: []string{"passwd", "chpasswd"}, Traits: ReadsSecret, Earns: Privileged},
		{Names: []string{"userdel", "deluser", "groupdel", "delgroup"}, Earns: Destructive},
		{Names: []string{"dscl", "sysadminctl"}, Traits: WordOptions, Rules: []Rule{destroysOnWord("-delete*", "delete")}},
	}
}

func processes() []Program {
	return []Program{
		{Names: []string{"kill"}, Traits: WordOptions, Rules: []Rule{{If: signalsEverything, Earns: Destructive}}},
		{
			Names:  []string{"killall", "pkill"},
			Traits: WordOptions,
			Rules: []Rule{ // ending one's own program loses nothing that is saved
				destroysWith("-u", "-U", "-G", "-v", "--user", "--uid", "--euid", "--inverse").lacking("-0"),
				destroysOnWord("", ".", ".*", "init", "systemd*", "launchd", "sshd", "dockerd", "containerd", "postgres*", "mysql*", "mariadb*", "mongod", "redis*").lacking("-0"),
			},
		},
		{Names: []string{"fuser"}, Rules: []Rule{destroysWith("-k", "--kill").saying("/*")}},
		{Names: []string{"shutdown"}, Options: Options{"-h": Flag}, Rules: []Rule{destroysWithout("-c", "-k", "--show")}},
		{Names: []string{"reboot", "poweroff", "halt", "kexec", "killall5", "atrm"}, Earns: Destructive},
		{Names: []string{"init", "telinit"}, Rules: []Rule{destroysOn("0", "1", "6", "s", "S")}},
		{Names: []string{"at", "batch"}, Runs: Later, Rules: []Rule{destroysWith("-r", "-d")}},
		{
			Names:   []string{"crontab"},
			Options: valued("-u"),
			Runs:    Later,
			Rules:   []Rule{destroysWith("-r"), destroysOn("*").lacking("-l", "-T", "-n"), destroysOnWord("-")}, // a new table replaces the old
		},
	}
}

// signalsEverything is true of a signal to init, or to all of a user's processes. A first argument -1 is a signal.
func signalsEverything(c *Call) bool {
	last := c.Args[c.End-1]
	return !c.hasNamed([]string{"-0", "-l"}) && (slices.Contains(c.operandTexts(), "1") || last == "-1" && c.End > 2)
}

func services() []Program {
	return []Program{
		{
			Names:  []string{"systemctl", "launchctl", "service", "rc-service", "supervisorctl", "loginctl"},
			Traits: VerbAnywhere,
			Verbs: Verbs{
				{
					Names: []string{"stop", "disable", "mask", "kill", "unload", "bootout", "remove", "clean", "isolate", "rescue", "emergency", "shutdown",
						"reboot", "soft-reboot", "poweroff", "halt", "kexec", "suspend", "hibernate", "terminate-user", "terminate-session", "kill-user", "kill-session"},
					Rules: []Rule{
						{Without: []string{"--dry-run"}, If: func(c *Call) bool { return !c.asksForHelp() }, Earns: disrupts},
						{Without: []string{"--dry-run"}, If: func(c *Call) bool { return !c.asksForHelp() && !stopsOwnService(c) }, Earns: Destructive},
					},
				},
				{Names: []string{"status", "show", "cat", "list", "print", "help"}}, // what follows names a unit
			},
		},
		{Names: []string{"pm2"}, Rules: []Rule{disruptsOn("delete", "del", "kill", "stop", "flush")}},
		{Names: []string{"journalctl"}, Rules: []Rule{destroysWith("--vacuum-*")}},
		{Names: []string{"dmesg"}, Rules: []Rule{destroysWith("-c", "-C", "--clear", "--read-clear")}},
		{Names: []string{"auditctl"}, Rules: []Rule{destroysWith("-D", "-d", "-e")}},
		{Names: []string{"log"}, Rules: []Rule{destroysOn("erase")}},
	}
}

// stopsOwnService is true of a service of the user's own, which is ended as harmlessly as any process of theirs.
func stopsOwnService(c *Call) bool {
	return AnyMatches(c.Args, "--user", "gui/*/*", "~/Library/LaunchAgents/*") && !slices.Contains(c.Args, "clean")
}

func machineSettings() []Program {
	return []Program{
		{Names: []string{"umount", "setcap", "modprobe", "insmod", "rmmod", "setenforce", "grub-install"}, Earns: Privileged},
		{Names: []string{"mount"}, Options: valued("-t"), Rules: []Rule{onPhrase(Privileged, "*"), {With: []string{"-a", "--all"}, Earns: Privileged}}},
		{Names: []string{"sysctl"}, Rules: []Rule{onPhrase(Privileged, "*=*"), {With: []string{"-w", "-p", "--load", "--system"}, Earns: Privileged}}},
		{Names: []string{"csrutil", "fdesetup"}, Rules: []Rule{onPhrase(Privileged, "disable", "clear", "remove")}},
		{Names: []string{"spctl"}, Rules: []Rule{{With: []string{"--*disable"}, Earns: Privileged}}},
		{Names: []string{"efibootmgr"}, Rules: []Rule{destroysWith("-B", "--delete-*")}},
		{Names: []string{"nvram"}, Rules: []Rule{destroysWith("-c", "-d")}},
		{Names: []string{"defaults"}, Rules: []Rule{destroysOn("delete")}},
	}
}
