package programs

import "slices"

// credentials are the programs that make, check, store or take secrets.
func credentials() []Program {
	return slices.Concat(secretStores(), keyTools(), passwordTools(), lockedFileTools(),
		directoryClients(), deviceClients(), linkClients(), messageClients(), securityScanners())
}

// passwordOptions lists options that take a password.
func passwordOptions(names ...string) Options {
	options := make(Options, len(names))
	for _, name := range names {
		options[name] = Password
	}
	return options
}

// keyTools manage keys, certificates and keystores.
func keyTools() []Program {
	return []Program{
		{Names: []string{"ssh-keygen"}, Options: passwordOptions("-N", "-P"), Rules: []Rule{{With: []string{"-R"}, Earns: Destructive}}},
		{
			Names:  []string{"openssl"},
			Traits: WordOptions,
			Options: valued("-key", "-inkey", "-signkey", "-CAkey", "-keyout", "-newkey", "-peerkey").
				and(passwordOptions("-k", "-K", "-hmac", "-psk")).
				and(Options{"-pass": PassSource, "-passin": PassSource, "-passout": PassSource, "-password": PassSource}).
				and(Options{"-stdin": Flag | SecretOnInput}),
			Passwords: []Place{{Needs: "passwd", Last: true}},
		},
		{
			Names:   []string{"keytool", "jarsigner"},
			Traits:  WordOptions,
			Options: passwordOptions("-new").and(Options{"-storepasswd": Flag, "-keypasswd": Flag, "-importpass": Flag}),
			Rules:   []Rule{{With: []string{"-delete"}, Earns: Destructive}},
		},
		{Names: []string{"apksigner"}, Options: Options{"--ks-pass": PassSource, "--key-pass": PassSource}},
		{
			Names:   []string{"gpg", "gpg2"},
			Options: valued("--default-key", "--edit-key", "--sign-key").and(Options{"--passwd": Flag, "--change-passphrase": Flag}).and(keyNamingFlags()),
			Rules: []Rule{
				{With: []string{"--delete-*"}, Earns: Destructive},
				{With: []string{"--send-key*"}, Earns: Publishes | Network},
			},
		},
		{Names: []string{"pk12util"}, Options: passwordOptions("-W", "-K")},
		{Names: []string{"pkcs11-tool", "pkcs15-tool", "softhsm2-util"}, Options: passwordOptions("-p", "--pin", "--so-pin", "--new-pin", "--puk")},
		{Names: []string{"ykman", "yubico-piv-tool"}, Options: passwordOptions("-P", "--pin", "--new-pin", "--puk", "--management-key")},
		{Names: []string{"signtool"}, Passwords: []Place{{After: "/p"}}},
		{Names: []string{"cryptsetup"}, Traits: ReadsSecret, Rules: []Rule{
			{Words: []string{"luksFormat", "luksErase", "erase", "luksKillSlot", "luksRemoveKey", "reencrypt"}, Earns: Destructive},
		}},
		{Names: []string{"veracrypt", "truecrypt"}, Options: passwordOptions("-p")},
	}
}

// keyNamingFlags are gpg's commands whose operands name keys.
func keyNamingFlags() Options {
	return Options{
		"--list-keys": Flag, "--list-secret-keys": Flag, "--export-secret-keys": Flag, "--export-secret-key": Flag,
		"--delete-key": Flag, "--delete-keys": Flag, "--delete-secret-key": Flag, "--delete-secret-keys": Flag,
		"--delete-secret-and-public-key": Flag, "--send-keys": Flag,
	}
}

// passwordTools set, hash and check passwords.
func passwordTools() []Program {
	lastInBatchMode := []Place{{Needs: "-*b*", Last: true}}
	return []Program{
		{Names: []string{"htpasswd"}, Traits: ReadsSecret, Passwords: lastInBatchMode},
		{Names: []string{"mosquitto_passwd"}, Passwords: lastInBatchMode},
		{Names: []string{"wpa_passphrase", "mkpasswd", "oathtool"}, Passwords: []Place{{Last: true, OnlyAsCommand: true}}},
		{Names: []string{"smbpasswd"}, Traits: ReadsSecret, Options: passwordOptions("-w")},
		{Names: []string{"kinit", "vncpasswd", "cracklib-check", "pwscore", "argon2"}, Traits: ReadsSecret},
		{Names: []string{"slappasswd"}, Options: passwordOptions("-s")},
		{Names: []string{"doveadm"}, Traits: VerbAnywhere, Verbs: Verbs{{Names: []string{"pw"}, Options: passwordOptions("-p")}}},
	}
}

// lockedFileTools open and make documents and archives that have a password.
func lockedFileTools() []Program {
	return []Program{
		{Names: []string{"qpdf"}, Passwords: []Place{{After: "--encrypt"}, {After: "--encrypt", Skip: 1}}},
		{Names: []string{"pdftk"}, Passwords: []Place{{After: "input_pw"}, {After: "owner_pw"}, {After: "user_pw"}}},
		{
			Names: []string{
				"pdftotext", "pdfinfo", "pdfimages", "pdftoppm", "pdftops", "pdftohtml", "pdftocairo", "pdffonts", "pdfdetach", "pdfcpu", "xpdf",
			},
			Traits:  WordOptions,
			Options: passwordOptions("-upw", "-opw"),
		},
		{Names: []string{"mutool", "mupdf", "unar", "lsar", "steghide", "msoffcrypto-tool"}, Options: passwordOptions("-p")},
		{Names: []string{"ccrypt", "ccencrypt", "ccdecrypt", "ccat"}, Options: passwordOptions("-K", "--key", "-H", "--key2")},
		{Names: []string{"mcrypt", "mdecrypt", "outguess"}, Options: passwordOptions("-k", "--key")},
	}
}
