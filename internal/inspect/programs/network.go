package programs

import (
	"slices"
	"strings"
)

// network are the programs that talk to other hosts.
func network() []Program { return slices.Concat(webClients(), remoteShells(), networkProbes()) }

func webClients() []Program {
	deletes := []Rule{{If: sendsDelete, Earns: disrupts}, {If: func(c *Call) bool { return sendsDelete(c) && !triesOwnApplication(c) }, Earns: Destructive}}
	return []Program{
		{
			Names:   []string{"curl", "curlie"},
			Deletes: SavedFile,
			Traits:  Dials | Fetches | WritesOperands,
			Options: valued("-X", "--request", "-H", "--header", "-o", "--output", "-T", "--upload-file", "-A", "--user-agent").
				and(valued("-w", "--write-out", "-m", "--max-time", "--connect-timeout", "--retry", "--key", "--cacert")).
				and(Options{
					"-u": Login, "--user": Login, "-U": Login, "--proxy-user": Login, "-E": Login, "--cert": Login, "--proxy-cert": Login,
					"-b": Cookies, "--cookie": Cookies, "-d": Setting, "-F": Setting, "--form": Setting,
				}),
			Earns: Network,
			Rules: append(deletes,
				Rule{With: []string{"-T", "--upload-file"}, If: leavesMachine, Earns: sends},
				Rule{Words: []string{"@/*", "@.*", "@~*", "@*.*", "*=@*"}, If: leavesMachine, Earns: sends}),
		},
		{
			Names:   []string{"wget", "wget2"},
			Deletes: SavedFile,
			Traits:  Dials | Fetches | WritesOperands,
			Options: valued("--method", "-P", "-O", "--output-document").and(Options{"--ask-password": Flag}),
			Earns:   Network,
			Rules:   append(deletes, Rule{With: []string{"--post-file", "--body-file"}, If: leavesMachine, Earns: sends}),
		},
		{
			Names:   []string{"http", "https", "xh", "xhs"},
			Traits:  Dials | Fetches,
			Options: Options{"-a": Login, "--auth": Login},
			Earns:   Network,
			Rules:   deletes,
		},
		{Names: []string{"fetch", "aria2c", "axel", "nc", "ncat", "netcat", "socat", "websocat"}, Traits: Dials | Fetches, Earns: Network},
		{Names: []string{"grpcurl"}, Traits: Dials | WordOptions, Earns: Network},
		{Names: []string{"ab"}, Options: Options{"-A": Login, "-P": Login, "-C": Cookies}, Earns: Network},
		{Names: []string{"hey", "oha", "hurl"}, Options: Options{"-a": Login, "-u": Login, "--user": Login}, Earns: Network},
		{Names: []string{"lynx", "w3m"}, Traits: WordOptions, Options: Options{"-auth": Login, "-pauth": Login}, Earns: Network},
		{
			Names:   []string{"yt-dlp", "youtube-dl", "gallery-dl", "svtplay-dl", "instaloader"},
			Options: passwordOptions("-p", "-2", "--twofactor"),
			Earns:   Network,
		},
		{Names: []string{"transmission-remote"}, Options: Options{"-n": Login, "--auth": Login}, Earns: Network},
		{Names: []string{"transmission-daemon"}, Options: passwordOptions("-v")},
		{
			Names:     []string{"ngrok"},
			Options:   Options{"--basic-auth": Login, "--auth": Login, "-auth": Login},
			Passwords: []Place{{After: "add-authtoken"}, {After: "authtoken"}, {After: "add-api-key"}},
			Rules:     []Rule{{Words: []string{"http", "tcp", "tls", "start"}, Earns: sends | Network}},
		},
	}
}

func remoteShells() []Program {
	uploads := Rule{If: copiesToRemote, Earns: sends}
	served := []string{"*:/var/www*", "*:/srv/*", "*:/opt/*", "*:/etc/*", "*:/usr/*", "*:*public_html*"}
	deploys := Rule{If: copiesToRemote, Words: served, Without: []string{"-n", "--dry-run", "--list-only"}, Earns: Publishes}
	route := Options{"-J": Value | JumpHosts, "-o": Value | SSHSetting}
	copying := valued("-c", "-D", "-F", "-i", "-l", "-P", "-S", "-X").and(route)
	ssh := Program{
		Names:   []string{"ssh"},
		Traits:  Dials | Client | SSHLogin,
		Options: valued("-B", "-b", "-c", "-D", "-E", "-e", "-F", "-I", "-i", "-L", "-l", "-m", "-O", "-P", "-p", "-Q", "-R", "-S", "-W", "-w").and(route),
		Wraps:   &Wrapper{Operands: 1, Joins: true, StartsShell: true},
		Earns:   Network,
	}
	autossh := ssh
	autossh.Names = []string{"autossh"}
	autossh.Options = valued("-M").and(ssh.Options)
	return []Program{
		ssh,
		autossh,
		{Names: []string{"scp"}, Traits: Dials | Client | SSHPaths, Options: copying, Earns: Network, Rules: []Rule{uploads, deploys}, Deletes: SyncTargets},
		{Names: []string{"sftp"}, Traits: Dials | Client | SSHLogin, Options: valued("-B", "-b", "-R", "-s").and(copying), Earns: Network, Rules: []Rule{uploads}},
		{Names: []string{"sshfs"}, Traits: Dials | SSHLogin, Options: valued("-p", "-F").and(route), Earns: Network},
		{
			Names:   []string{"rsync"},
			Deletes: SyncTargets,
			Traits:  Client | SSHPaths,
			Options: valued("--exclude", "--include", "-f", "--filter", "--chown", "--chmod").
				and(Options{"-e": Value | SSHCommand, "--rsh": Value | SSHCommand, "-P": Flag, "-p": Flag}),
			Rules: []Rule{
				{If: namesRemotePath, Earns: Network},
				{If: copiesToRemote, Without: []string{"-n", "--dry-run", "--list-only"}, Earns: sends},
				deploys,
				{With: []string{"--del*", "--remove-source*"}, Without: []string{"-n", "--dry-run"}, Earns: Destructive},
			},
		},
		{Names: []string{"ssh-add"}, Rules: []Rule{{With: []string{"-d", "-D", "-e"}, Earns: disrupts}}},
		{Names: []string{"ssh-copy-id"}, Traits: Dials | SSHLoginLast, Options: valued("-p", "-F", "-t").and(route), Earns: Network | Privileged},
		{Names: []string{"mosh"}, Traits: Dials | SSHLogin, Options: valued("-p", "--port", "--server").and(Options{"--ssh": Value | SSHCommand}), Earns: Network},
		{Names: []string{"ftp", "tftp", "telnet", "ssh-keyscan"}, Traits: Dials, Earns: Network},
		{Names: []string{"plink", "pscp", "psftp", "putty"}, Traits: WordOptions, Options: passwordOptions("-pw"), Earns: Network},
		{Names: []string{"lftp"}, Traits: Dials, Options: Options{"-u": Login, "--user": Login}, Separator: ",", Earns: Network},
		{Names: []string{"ncftp", "ncftpget", "ncftpls"}, Options: passwordOptions("-p", "-j"), Earns: Network},
		{Names: []string{"ncftpput"}, Options: passwordOptions("-p", "-j"), Earns: Network | sends},
	}
}

func networkProbes() []Program {
	return []Program{
		{Names: []string{"ping", "ping6", "dig", "nslookup", "host", "whois", "traceroute", "tracepath", "mtr", "nmap"}, Traits: Dials, Earns: Network},
		{Names: []string{"nsupdate"}, Options: passwordOptions("-y"), Earns: Network},
	}
}

// sendsDelete reports whether the HTTP method is DELETE, as an operand or as an option's value, or a statement or a GraphQL mutation erases.
func sendsDelete(c *Call) bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool {
		deletesByName := matchesAny(strings.ToLower(part.Text), []string{"delete", "*mutation*{*delete*(*", "*mutation*{*destroy*(*", "*/_delete_by_query*"})
		// In upper case these are no prose, so they count in any wrapping.
		holdsStatement := matchesAny(part.Text, []string{"*DROP TABLE *", "*DROP SCHEMA *", "*DROP DATABASE *", "*TRUNCATE *", "*DELETE FROM *"})
		return deletesByName || holdsStatement || carriesErasure(part.Text)
	})
}

// triesOwnApplication is true of a request to a path on this machine, but for the usual ports of databases, stores and clusters.
func triesOwnApplication(c *Call) bool {
	const stores = "*:2375/*|*:2379/*|*:5984/*|*:6333/*|*:7474/*|*:7700/*|*:8001/api*|*:8086/*|*:8108/*|*:8123/*|*:8200/*|*:8500/*|*:8983/*|*:9000/*|*:9200/*|*:15672/*|*:54321/*"
	addresses := c.operandTexts()
	reachesStore := slices.ContainsFunc(addresses, func(address string) bool { return isChoice(address, stores) })
	return len(addresses) > 0 && !leavesMachine(c) && !reachesStore
}

// leavesMachine reports whether some operand may be a host other than this one.
func leavesMachine(c *Call) bool {
	loopback := []string{"localhost", "localhost:*", "localhost/*", "127.0.0.1", "127.0.0.1:*", "127.0.0.1/*", "[::1]*"}
	return slices.ContainsFunc(c.Parts, func(part Part) bool {
		address := strings.TrimPrefix(strings.TrimPrefix(part.Text, "http://"), "https://")
		isFile := strings.HasPrefix(address, "@")
		return part.Role == Operand && !isFile && (strings.Contains(address, "@") || !matchesAny(address, loopback))
	})
}

func namesRemotePath(c *Call) bool { return slices.ContainsFunc(c.Parts, isRemoteOperand) }

// copiesToRemote reports whether the last operand, which is the destination, is on another host.
func copiesToRemote(c *Call) bool {
	for i, part := range slices.Backward(c.Parts) {
		if part.Role == Operand {
			hasSource := slices.ContainsFunc(c.Parts[:i], func(p Part) bool { return p.Role == Operand })
			return hasSource && isRemoteOperand(part)
		}
	}
	return false
}

// isRemoteOperand is true of host:path. A slash before the colon makes it a local path.
func isRemoteOperand(part Part) bool {
	host, _, found := strings.Cut(part.Text, ":")
	return part.Role == Operand && found && !strings.Contains(host, "/")
}
