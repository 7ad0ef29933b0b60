package programs

import (
	"slices"
	"strings"
)

// network are the programs that talk to other hosts.
func network() []Program {
	deletes := []Rule{{Words: []string{"DELETE", "-XDELETE"}, Earns: Destructive}}
	return []Program{
		{
			Names:  []string{"curl"},
			Traits: Dials | Fetches | WritesOperands,
			Options: valued("-X", "-H", "-o").and(Options{
				"-u": Login, "--user": Login, "-U": Login, "--proxy-user": Login, "-E": Login, "--cert": Login,
				"-b": Cookies, "--cookie": Cookies, "-d": Setting, "-F": Setting,
			}),
			Earns: Network,
			Rules: deletes,
		},
		{Names: []string{"wget"}, Traits: Dials | Fetches | WritesOperands, Earns: Network, Rules: deletes},
		{Names: []string{"http", "https", "xh"}, Traits: Dials | Fetches, Options: Options{"-a": Login, "--auth": Login}, Earns: Network, Rules: deletes},
		{Names: []string{"fetch", "aria2c", "nc", "ncat", "netcat", "socat"}, Traits: Dials | Fetches, Earns: Network, Rules: deletes},
		{
			Names:   []string{"ssh", "autossh"},
			Traits:  Dials | Client,
			Options: valued("-B", "-b", "-c", "-D", "-E", "-e", "-F", "-I", "-i", "-J", "-L", "-l", "-m", "-O", "-o", "-P", "-p", "-Q", "-R", "-S", "-W", "-w"),
			Wraps:   &Wrapper{Operands: 1, Joins: true, StartsShell: true},
			Earns:   Network,
		},
		{Names: []string{"scp", "sftp"}, Traits: Dials | Client, Earns: Network},
		{Names: []string{"mosh", "ftp", "telnet", "ping", "dig", "nslookup", "host", "whois", "traceroute", "nmap", "rclone", "grpcurl"}, Traits: Dials, Earns: Network, Rules: deletes},
		{Names: []string{"lftp"}, Traits: Dials, Options: Options{"-u": Login}, Separator: ",", Earns: Network},
		{
			Names:  []string{"rsync"},
			Traits: Client,
			Rules: []Rule{
				{If: namesRemotePath, Earns: Network},
				{With: []string{"--del*", "--remove-source*"}, Earns: Destructive},
			},
		},
		{Names: []string{"plink", "pscp"}, Traits: WordOptions, Options: Options{"-pw": Password}},
		{Names: []string{"smbclient", "rpcclient"}, Options: Options{"-U": Login, "--user": Login}, Separator: "%"},
		{Names: []string{"ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd"}, Options: Options{"-w": Password}},
		{Names: []string{"snmpwalk", "snmpget", "snmpset"}, Options: Options{"-c": Password, "-A": Password, "-X": Password}},
		{Names: []string{"ab"}, Options: Options{"-A": Login, "-P": Login}},
		{Names: []string{"ipmitool"}, Options: Options{"-P": Password}},
		{Names: []string{"rdesktop"}, Options: Options{"-p": Password}},
		{Names: []string{"xfreerdp", "wlfreerdp"}, Passwords: []Place{{Prefix: "/p:"}}},
		{Names: []string{"ngrok"}, Passwords: []Place{{After: "add-authtoken"}}},
	}
}

func namesRemotePath(c *Call) bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool { return part.Role == Operand && strings.Contains(part.Text, ":") })
}
