package programs

// infrastructure are the tools that make live systems match a description.
func infrastructure() []Program {
	return []Program{
		{Names: []string{"terraform", "tofu"}, Traits: WordOptions, Rules: terraformRules()},
		{
			Names:  []string{"terragrunt"},
			Traits: WordOptions,
			Rules: append(terraformRules(),
				destroysOn("destroy-all", "run-all|run destroy", "stack run destroy", "backend delete"),
				destroysOn("run-all|run apply").given("-destroy"),
				publishesOn("apply-all", "run-all|run apply", "stack run apply")),
		},
		{
			Names:   []string{"pulumi"},
			Options: valued("-C", "--cwd", "-s", "--stack"),
			Earns:   Network,
			Rules: []Rule{
				destroysOn("destroy|down|dn|cancel", "stack|env|config rm", "state delete|unprotect", "stack import").lacking("--preview-only"),
				publishesOn("up|update|import|watch", "package|policy publish").lacking("--preview-only"),
			},
		},
		{Names: []string{"cdk", "aws-cdk", "cdktf", "cdklocal"}, Rules: []Rule{destroysOn("destroy|gc"), publishesOn("deploy|apply|bootstrap|rollback|watch|import"), connectsOn("destroy|diff")}},
		{Names: []string{"packer"}, Traits: WordOptions, Rules: []Rule{publishesOn("build"), destroysOn("build").given("-force"), installsOn("init", "plugins install")}},
		{
			Names: []string{"ansible-playbook"},
			Rules: []Rule{publishesOn("*").lacking("-C", "--check", "--syntax-check", "--list-*", "--version")},
		},
		{
			Names:   []string{"ansible"},
			Options: valued("-i", "-m", "-a", "-e", "-u", "-l", "--args", "--module-name"),
			Earns:   Network,
			Rules: []Rule{
				destroysOn("*").saying("*state=absent*", "*state=stopped*", "rm *", "* rm *", "*reboot", "shutdown*", "mkfs*").lacking("-C", "--check"),
				publishesOn("*").saying("*state=*", "*dest=*").lacking("-C", "--check"),
			},
		},
		{Names: []string{"ansible-galaxy"}, Options: passwordOptions("--api-key", "--token"), Rules: []Rule{installsOn("install", "role|collection install"), publishesOn("collection publish", "role import"), destroysOn("role delete")}},
		{Names: []string{"salt", "salt-ssh"}, Earns: Network, Rules: saltRules()},
		{Names: []string{"salt-call"}, Rules: saltRules()},
		{Names: []string{"salt-key", "salt-cloud"}, Rules: []Rule{{With: []string{"-d", "-D", "--delete*", "--destroy"}, Earns: Destructive}}},
		{Names: []string{"puppet"}, Rules: []Rule{publishesOn("apply|agent").lacking("--noop"), destroysOn("node purge|clean|deactivate"), installsOn("module install")}},
		{Names: []string{"knife"}, Earns: Network, Rules: resourceRules()},
		{
			Names:   []string{"nomad"},
			Traits:  WordOptions,
			Options: passwordOptions("-token", "-vault-token", "-consul-token"),
			Earns:   Network,
			Rules: []Rule{
				destroysOn("stop", "job|alloc stop", "node drain", "system gc", "var purge", "volume|namespace|quota delete|deregister", "acl * delete", "server force-leave", "operator snapshot restore"),
				publishesOn("run", "job run|scale|revert|promote|dispatch|restart", "deployment promote|fail", "var put"),
			},
		},
		{
			Names:   []string{"consul"},
			Traits:  WordOptions,
			Options: passwordOptions("-token", "-encrypt"),
			Earns:   Network,
			Rules: []Rule{
				destroysOn("leave|force-leave", "kv|config|intention|namespace|peering delete", "acl * delete", "services deregister", "snapshot restore", "operator raft remove-peer"),
				publishesOn("kv put|import", "config write", "services register"),
			},
		},
	}
}

func terraformRules() []Rule {
	return []Rule{
		destroysOn("destroy|taint|force-unlock", "state rm|push", "workspace|env delete"),
		destroysOn("apply").given("-destroy", "--destroy", "-replace"),
		publishesOn("apply|import", "state mv|replace-provider"),
		installsOn("init|get"),
		connectsOn("plan|destroy|refresh|login|state|output|test"),
	}
}

func saltRules() []Rule {
	live := func(c *Call) bool { return !AnyMatches(c.Args, "test=True", "test=true") && !c.rehearses() }
	return []Rule{
		{Words: []string{"file.remove", "pkg.remove", "pkg.purge", "user.delete", "service.stop", "system.reboot", "system.halt", "system.poweroff"}, If: live, Earns: Destructive},
		{Words: []string{"state.apply", "state.highstate", "state.sls", "pkg.install", "pkg.upgrade"}, If: live, Earns: Publishes},
	}
}
