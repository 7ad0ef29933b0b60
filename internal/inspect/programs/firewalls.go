package programs

// firewalls are the programs that filter a machine's traffic or set up its interfaces.
func firewalls() []Program {
	return []Program{
		{
			Names:   []string{"iptables", "ip6tables", "iptables-legacy", "iptables-nft", "ebtables", "arptables"},
			Options: valued("-t", "-j"),
			Rules: []Rule{
				{Without: []string{"-L", "--list*", "-S", "-C", "--check", "-V", "--version"}, Earns: Privileged},
				destroysWith("-F", "--flush", "-X", "--delete*", "-D", "-P", "--policy"),
			},
		},
		{Names: []string{"iptables-restore", "ip6tables-restore"}, Rules: []Rule{destroysWithout("-t", "--test", "-n", "--noflush")}},
		{
			Names: []string{"nft", "ufw"},
			Rules: []Rule{
				{Without: []string{"-c", "--check", "--dry-run", "--version"}, If: changesFirewall, Earns: Privileged},
				destroysOn("flush*", "delete*", "destroy*", "reset", "disable").lacking("-c", "--check", "--dry-run"),
			},
		},
		{
			Names: []string{"firewall-cmd"},
			Rules: []Rule{{With: []string{"--add-*", "--set-*"}, Earns: Privileged}, destroysWith("--remove-*", "--delete-*", "--panic-on", "--reset-to-defaults")},
		},
		{Names: []string{"pfctl"}, Options: valued("-s", "-f", "-a", "-F"), Rules: []Rule{destroysWith("-d", "-F")}},
		{Names: []string{"ipset", "route"}, Rules: []Rule{destroysOn("del", "delete", "flush", "destroy")}},
		{Names: []string{"ip", "tc"}, Traits: WordOptions, Rules: []Rule{destroysOn("* del", "* delete", "* flush", "l* set down", "l* set * down", "l* set dev * down")}},
		{Names: []string{"ifconfig"}, Rules: []Rule{destroysOn("* down", "* destroy", "* delete")}},
		{Names: []string{"ifdown"}, Rules: []Rule{destroysWithout("-n", "--no-act")}},
		{Names: []string{"nmcli"}, Passwords: []Place{{After: "password"}, {After: "wifi-sec.psk"}, {After: "802-1x.password"}}, Rules: []Rule{destroysOn("n* off", "r* * off", "c* delete", "c* down", "d* delete", "d* disconnect", "d* down")}},
	}
}

func changesFirewall(c *Call) bool {
	return !c.saysAny("list*", "status", "show", "version", "describe", "monitor", "app list", "app info")
}
