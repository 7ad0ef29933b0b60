package programs

// secretStores are the programs that keep secrets.
func secretStores() []Program {
	removes := Verb{Names: []string{"rm", "remove", "delete", "del", "clear", "rmdir"}, Earns: Destructive}
	return []Program{
		{
			Names:     []string{"vault", "bao"},
			Traits:    Stores | VerbAnywhere | WordOptions,
			Passwords: []Place{{After: "login"}, {After: "unseal"}},
			Earns:     Network,
			Verbs: Verbs{
				{Names: []string{"read", "get", "list", "status", "lookup", "path-help"}},
				{
					Names: []string{"delete", "destroy", "disable", "revoke", "seal", "step-down", "rekey", "remove-peer", "restore", "deregister"},
					Earns: Destructive,
				},
				{Names: []string{"write", "put", "patch", "rollback"}, Earns: Publishes},
			},
		},
		{
			Names:  []string{"pass", "gopass", "keyring", "secret-tool"},
			Traits: Stores,
			Verbs:  Verbs{removes},
		},
		{Names: []string{"ansible-vault"}, Traits: Stores, Options: Options{"--ask-vault-pass": Flag}},
		{
			Names:  []string{"chamber"},
			Traits: Stores | VerbAnywhere,
			Verbs:  Verbs{{Names: []string{"write"}, StoredSecret: 3}, removes},
		},
		{Names: []string{"op"}, Traits: Stores | VerbAnywhere, Options: passwordOptions("--session"), Verbs: Verbs{launchMarkedLocally(), removes}},
		{
			Names:   []string{"bw", "bws", "rbw", "lpass", "keepassxc-cli"},
			Traits:  VerbAnywhere,
			Options: passwordOptions("--session"),
			Verbs:   Verbs{removes},
			Passwords: []Place{
				{After: "unlock", OnlyAsCommand: true},
				{After: "login", Skip: 1, OnlyAsCommand: true},
			},
		},
		{
			Names:   []string{"security"},
			Options: Options{"-w": Password | Optional, "-p": Password | Optional, "-P": Password | Optional},
			Verbs:   Verbs{{Names: []string{"set-key-partition-list"}, Options: passwordOptions("-k")}},
			Rules:   []Rule{{Words: []string{"delete-*"}, Earns: Destructive}},
		},
		{Names: []string{"cmdkey"}, Passwords: []Place{{Prefix: "/pass:"}}},
	}
}
