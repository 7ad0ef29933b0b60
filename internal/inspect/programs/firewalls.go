package programs

// firewalls are the programs that filter a machine's traffic or set up its interfaces.
func firewalls() []Program {
	return []Program{
		{
			Names:   []string{"iptables", "ip6tables", "iptables-legacy", "iptables-nft", "ebtables", "arptables"},
			Options: valued("-t", "-j"),
			Rules: []Rule{
				{Without: []string{"-L", "--list*", "-S", "-C", "--check", "-V", "--version"}, Earns: Privileged},
				erasesWith("-F", "--flush", "-X", "--delete*", "-D", "-P", "--policy"),
			},
		},
		{Names: []string{"iptables-restore", "ip6tables-restore"}, Rules: []Rule{erasesWithout("-t", "--test", "-n", "--noflush")}},
		{
			Names: []string{"nft", "ufw"},
			Rules: []Rule{
				{Without: []string{"-c", "--check", "--dry-run", "--version"}, If: changesFirewall, Earns: Privileged},
				erasesOn("flush*", "delete*", "destroy*", "reset", "disable").barring("-c", "--check", "--dry-run"),
			},
		},
		{
			Names: []string{"firewall-cmd"},
			Rules: []Rule{{With: []string{"--add-*", "--set-*"}, Earns: Privileged}, erasesWith("--remove-*", "--delete-*", "--panic-on", "--reset-to-defaults")},
		},
		{Names: []string{"pfctl"}, Options: valued("-s", "-f", "-a", "-F"), Rules: []Rule{erasesWith("-d", "-F")}},
		{Names: []string{"ipset", "route"}, Rules: []Rule{erasesOn("del", "delete", "flush", "destroy")}},
		{Names: []string{"ip", "tc"}, Traits: WordOptions, Rules: []Rule{erasesOn("* del", "* delete", "* flush", "l* set down", "l* set * down", "l* set dev * down")}},
		{Names: []string{"ifconfig"}, Rules: []Rule{erasesOn("* down", "* destroy", "* delete")}},
		{Names: []string{"ifdown"}, Rules: []Rule{erasesWithout("-n", "--no-act")}},
		{Names: []string{"nmcli"}, Rules: []Rule{erasesOn("n* off", "r* * off", "c* delete", "c* down", "d* delete", "d* disconnect", "d* down")}},
	}
}

func changesFirewall(c *Call) bool {
	return !c.startsWith("list*", "status", "show", "version", "describe", "monitor", "app list", "app info")
}
