package programs

// directoryClients log in to file servers and directories: Samba, LDAP and Kerberos.
func directoryClients() []Program {
	samba := Options{"-U": Login, "--user": Login, "--username": Login}
	ldap := Options{"-w": Password, "-W": Flag, "-x": Flag}
	return []Program{
		{
			Names: []string{
				"smbclient", "rpcclient", "smbcacls", "smbcquotas", "smbget", "smbtree", "samba-tool", "winexe", "wmic",
				"ldbsearch", "ldbadd", "ldbmodify", "ldbdel", "ldbedit",
			},
			Options:   samba,
			Separator: "%",
			Earns:     Network,
		},
		{Names: []string{"net"}, Verbs: Verbs{{Names: []string{"ads", "rpc", "rap"}, Options: samba}}, Separator: "%"},
		{Names: []string{"wbinfo"}, Options: Options{"-a": Login, "--authenticate": Login, "-K": Login, "--krb5auth": Login}, Separator: "%"},
		{
			Names:   []string{"ldapsearch", "ldapadd", "ldapmodify", "ldapmodrdn", "ldapcompare", "ldapwhoami", "ldapexop", "ldapvi"},
			Options: ldap,
			Earns:   Network,
		},
		{Names: []string{"ldapdelete"}, Options: ldap, Earns: Network | Destructive},
		{Names: []string{"ldappasswd"}, Options: passwordOptions("-a", "-s").and(ldap), Earns: Network},
		{Names: []string{"kadmin", "kadmin.local"}, Traits: WordOptions, Options: passwordOptions("-w", "-pw").and(valued("-p"))},
		{Names: []string{"ipa-client-install", "dsconf", "dsidm"}, Options: passwordOptions("-w").and(valued("-p"))},
	}
}

// deviceClients log in to hardware and to remote desktops.
func deviceClients() []Program {
	snmp := passwordOptions("-c", "-A", "-X").and(valued("-v", "-a", "-x", "-l", "-u", "-m", "-M", "-O", "-C", "-I", "-L"))
	return []Program{
		{
			Names: []string{
				"snmpwalk", "snmpget", "snmpset", "snmpgetnext", "snmpbulkget", "snmpbulkwalk", "snmptable", "snmptrap",
				"snmpinform", "snmpstatus", "snmpdelta", "snmpdf", "snmpnetstat", "snmpusm", "snmptest",
			},
			Options: snmp,
			Earns:   Network,
		},
		{
			Names:     []string{"ipmitool"},
			Options:   passwordOptions("-P", "-k", "-y"),
			Passwords: []Place{{Needs: "user", After: "password", Skip: 1}},
			Rules:     []Rule{{Words: []string{"off", "cycle", "reset", "clear"}, Earns: Destructive}},
		},
		{
			Names:   []string{"ipmipower", "ipmiconsole", "ipmi-sensors", "ipmi-sel", "ipmi-chassis", "bmc-info", "racadm", "ilorest", "upscmd", "upsrw"},
			Options: passwordOptions("-p"),
		},
		{Names: []string{"rdesktop"}, Options: passwordOptions("-p"), Earns: Network},
		{
			Names:     []string{"xfreerdp", "wlfreerdp", "sdl-freerdp"},
			Traits:    Versioned,
			Passwords: []Place{{Prefix: "/p:"}, {Prefix: "/gp:"}, {Prefix: "/pth:"}},
			Earns:     Network,
		},
		{Names: []string{"x11vnc"}, Traits: WordOptions, Options: passwordOptions("-storepasswd").and(valued("-rfbauth", "-auth"))},
		{Names: []string{"vncviewer", "xtightvncviewer"}, Traits: WordOptions, Options: valued("-passwd"), Earns: Network}, // it names a file
		{Names: []string{"vncdo", "mcrcon"}, Options: passwordOptions("-p"), Earns: Network},
	}
}

// linkClients join wireless networks, VPNs and tunnels.
func linkClients() []Program {
	return []Program{
		{Names: []string{"iwctl"}, Options: passwordOptions("-P", "-p")},
		{Names: []string{"iwconfig"}, Passwords: []Place{{After: "key"}, {After: "enc"}}},
		{Names: []string{"wpa_cli"}, Passwords: []Place{{After: "psk"}}},
		{Names: []string{"networksetup"}, Traits: WordOptions, Passwords: []Place{{After: "-setairportnetwork", Skip: 2}}},
		{Names: []string{"create_ap"}, Passwords: []Place{{Last: true, OnlyAsCommand: true}}},
		{Names: []string{"openfortivpn", "airdecap-ng"}, Options: passwordOptions("-p")},
		{Names: []string{"openvpn"}, Options: valued("--auth", "--secret", "--tls-auth", "--key").and(Options{"--auth-user-pass": Value | Optional})},
		{Names: []string{"ss-local", "ss-server", "ss-redir", "ss-tunnel", "sslocal", "ssserver"}, Options: passwordOptions("-k")},
		{Names: []string{"iodine", "iodined"}, Options: passwordOptions("-P")},
		{Names: []string{"chisel", "ttyd", "gotty"}, Options: Options{"--auth": Login, "-c": Login, "--credential": Login}},
	}
}

// messageClients send mail and other messages.
func messageClients() []Program {
	return []Program{
		{Names: []string{"swaks"}, Traits: WordOptions, Options: Options{"-ap": Password | Optional, "--ap": Password | Optional}, Earns: Network},
		{Names: []string{"sendemail", "sendEmail"}, Traits: WordOptions, Options: passwordOptions("-xp"), Earns: Network | Publishes},
		{Names: []string{"imapsync"}, Options: passwordOptions("--password1", "--password2"), Earns: Network},
		{Names: []string{"mosquitto_rr", "mosquitto_ctrl", "mqttx"}, Options: passwordOptions("-P"), Earns: Network},
		{Names: []string{"ntfy"}, Options: Options{"-u": Login, "--user": Login, "-k": Password}},
		{Names: []string{"sendxmpp"}, Options: passwordOptions("-p")},
		{Names: []string{"irssi"}, Options: passwordOptions("-w")},
	}
}

// securityScanners test hosts, often with a login or the hash of one.
func securityScanners() []Program {
	return []Program{
		{Names: []string{"nxc", "netexec", "crackmapexec", "evil-winrm"}, Options: passwordOptions("-p", "-H", "--hash"), Earns: Network},
		{
			Names:   []string{"hydra", "medusa", "smbmap", "enum4linux", "enum4linux-ng", "ldapdomaindump"},
			Options: passwordOptions("-p"),
			Earns:   Network,
		},
		{
			Names:   []string{"bloodhound-python", "certipy", "bloodyAD"},
			Traits:  WordOptions,
			Options: passwordOptions("-p", "-hashes", "--hashes", "-aesKey"),
			Earns:   Network,
		},
		{Names: []string{"gobuster"}, Options: Options{"-P": Password, "-c": Cookies, "--cookies": Cookies}, Earns: Network},
		{Names: []string{"ffuf", "feroxbuster", "wfuzz"}, Options: Options{"-b": Cookies, "--basic": Login, "--ntlm": Login}, Earns: Network},
		{Names: []string{"nikto"}, Traits: WordOptions, Options: Options{"-id": Login}, Earns: Network},
		{Names: []string{"dirb"}, Options: Options{"-u": Login, "-P": Login, "-c": Cookies}, Earns: Network},
		{
			Names:   []string{"sqlmap", "wpscan", "whatweb"},
			Options: Options{"--auth-cred": Login, "--proxy-cred": Login, "--http-auth": Login, "--proxy-auth": Login, "--user": Login},
			Earns:   Network,
		},
	}
}
