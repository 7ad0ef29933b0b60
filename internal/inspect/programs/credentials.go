package programs

// credentials are the programs that make, check and store secrets.
func credentials() []Program {
	lastInBatchMode := []Place{{Needs: "-*b*", Last: true}}
	return []Program{
		{Names: []string{"vault", "bao"}, Traits: Stores, Passwords: []Place{{After: "login"}, {After: "unseal"}}},
		{Names: []string{"pass", "gopass", "keyring", "secret-tool", "ansible-vault"}, Traits: Stores},
		{Names: []string{"chamber"}, Traits: Stores | VerbAnywhere, Verbs: Verbs{{Names: []string{"write"}, StoredSecret: 3}}},
		{Names: []string{"op"}, Traits: Stores | VerbAnywhere, Verbs: Verbs{launchMarked()}},
		{Names: []string{"security"}, Options: Options{"-w": Password | Optional, "-p": Password | Optional, "-P": Password | Optional}},
		{Names: []string{"ssh-keygen"}, Options: Options{"-N": Password, "-P": Password}},
		{
			Names:  []string{"openssl"},
			Traits: WordOptions,
			Options: Options{
				"-k": Password, "-K": Password, "-hmac": Password,
				"-pass": PassSource, "-passin": PassSource, "-passout": PassSource, "-password": PassSource,
			},
			Passwords: []Place{{Needs: "passwd", Last: true}},
		},
		{Names: []string{"htpasswd"}, Traits: ReadsSecret, Passwords: lastInBatchMode},
		{Names: []string{"mosquitto_passwd"}, Passwords: lastInBatchMode},
		{Names: []string{"wpa_passphrase", "mkpasswd", "oathtool"}, Passwords: []Place{{Last: true, OnlyAsCommand: true}}},
		{Names: []string{"smbpasswd", "cryptsetup", "kinit"}, Traits: ReadsSecret},
	}
}
