package secrets

import (
	"slices"
	"strings"
)

// A client is a program that takes a password under a name that does not say so.
// Each field lists options between blanks.
type client struct {
	name     string
	password string // the value is a password
	glued    string // the same, but only with no blank before the value
	login    string // the value is user, separator, password
	sep      string
}

func clientOf(name string, rest []string) (client, bool) {
	c := client{name: name, sep: ":"}
	switch name {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlsh", "mariadb", "mariadb-dump",
		"mariadb-admin", "7z", "7za", "7zz", "rar", "unrar":
		c.glued = " -p "
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "twine",
		"useradd", "usermod", "rabbitmqadmin", "beeline", "rdesktop":
		c.password = " -p "
	case "docker", "podman", "buildah", "skopeo", "nerdctl", "helm", "oras", "crane", "oc", "az", "cf", "argocd":
		if slices.Contains(rest[:min(len(rest), 4)], "login") {
			c.password = " -p "
		}
	case "redis-cli", "valkey-cli", "redis-benchmark":
		c.password = " -a "
	case "zip", "unzip", "sqlcmd", "bcp", "isql", "tsql", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		c.password = " -P "
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldappasswd":
		c.password = " -w "
	case "ssh-keygen":
		c.password = " -N -P "
	case "security":
		c.password = " -w -p -P "
	case "snmpwalk", "snmpget", "snmpset":
		c.password = " -c -A -X "
	case "plink", "pscp":
		c.password = " -pw "
	case "openssl":
		c.password, c.login = " -k -K -hmac ", " -pass -passin -passout -password "
	case "ab":
		c.login = " -A -P "
	case "curl":
		c.login = " -u --user -U --proxy-user -E --cert "
	case "http", "https", "xh":
		c.login = " -a --auth "
	case "etcdctl":
		c.login = " --user "
	case "smbclient", "rpcclient":
		c.login, c.sep = " -U --user ", "%"
	case "lftp":
		c.login, c.sep = " -u ", ","
	case "htpasswd", "sqlplus", "rabbitmqctl", "vault", "wpa_passphrase", "mkpasswd", "ngrok", "cargo", "mc", "mosquitto_passwd",
		"oathtool", "printf", "xfreerdp", "wlfreerdp":
	case "ssh", "scp", "sftp", "rsync", "psql": // these end the options of the client before them
	default:
		return client{}, false
	}
	return c, true
}

// option reports where the value of args[i] starts, if it is one of options.
func (s *argScan) option(options string, i int) (arg, from int, ok bool) {
	word := s.args[i]
	name, _, attached := strings.Cut(word, "=")
	has := func(option string) bool { return strings.Contains(options, " "+option+" ") }
	switch {
	case options == "" || len(word) < 2:
		return 0, 0, false
	case has(word):
		return i + 1, 0, i+1 < len(s.args)
	case attached && has(name):
		return i, len(name) + 1, true
	case has(word[:2]):
		return i, 2, true
	case word[1] != '-' && len(word) <= 6 && skip(word, 1, isLetter) == len(word) && has("-"+word[len(word)-1:]):
		return i + 1, 0, i+1 < len(s.args) // the last of several short options
	}
	return 0, 0, false
}

func (s *argScan) clientOption(c client, i int) bool {
	if arg, from, ok := s.option(c.login, i); ok {
		user, password, split := strings.Cut(s.args[arg][from:], c.sep)
		if looksRandom(user, 16) && !IsPath(user) && len(password) < 2 { // an API key in the user's place
			s.found = append(s.found, ArgSpan{arg, Span{from, from + len(user), Key}})
		}
		if split && (c.name != "openssl" || user == "pass") {
			s.value(Password, arg, from+len(user)+1)
		}
		return true
	}
	if arg, from, ok := s.option(c.password, i); ok && (arg == i || s.operand(arg)) {
		s.value(Password, arg, from)
		return true
	}
	if arg, from, ok := s.option(c.glued, i); ok && arg == i {
		s.value(Password, arg, from)
		return true
	}
	if arg, from, ok := s.option(" -b --cookie ", i); ok && c.name == "curl" {
		spans, _ := cookies(nil, s.args[arg], from)
		for _, span := range spans {
			s.found = append(s.found, ArgSpan{arg, span})
		}
		return true
	}
	return false
}

// operands finds the passwords that the client at args[i] takes with no option.
func (s *argScan) operands(c client, i int) {
	const most = 12
	rest := s.args[i+1 : min(len(s.args), i+1+most)]
	last := i + len(rest)
	after := func(word string, distance int) {
		if at := slices.IndexFunc(rest, func(arg string) bool { return strings.EqualFold(arg, word) }); at >= 0 && s.operand(i+1+at+distance) {
			if !strings.Contains(s.args[i+1+at+distance], "=") {
				s.value(Password, i+1+at+distance, 0)
			}
		}
	}
	switch c.name {
	case "htpasswd", "mosquitto_passwd":
		if slices.ContainsFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "b") }) {
			s.value(Password, last, 0)
		}
	case "wpa_passphrase", "mkpasswd", "oathtool":
		if i == 0 && last > 0 && s.operand(last) {
			s.value(Password, last, 0)
		}
	case "openssl":
		if slices.Contains(rest, "passwd") && len(rest) > 1 && s.operand(last) {
			s.value(Password, last, 0)
		}
	case "redis-cli", "valkey-cli":
		after("auth", 1)
		if at := slices.IndexFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, ">") }); at >= 0 { // ACL SETUSER
			s.value(Password, i+1+at, 1)
		}
	case "printf":
		if i > 0 || len(rest) == 0 {
			break
		}
		for j, lead := range strings.SplitN(rest[0], "%s", len(rest)) {
			if name := strings.TrimRight(lead, "=: \"'"); name != lead && j+1 < len(rest) {
				start, end := nameBefore(name, len(name))
				s.named(name[start:end], j+2, 0)
			}
		}
	case "mysqladmin":
		after("password", 1)
	case "rabbitmqctl":
		after("add_user", 2)
		after("change_password", 2)
	case "vault", "cargo":
		after("login", 1)
		after("unseal", 1)
	case "mc":
		if len(rest) > 0 && rest[0] == "alias" {
			after("set", 4)
		}
	case "xfreerdp", "wlfreerdp":
		if at := slices.IndexFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, "/p:") }); at >= 0 {
			s.value(Password, i+1+at, len("/p:"))
		}
	case "ngrok":
		after("add-authtoken", 1)
	case "sqlplus":
		for j, arg := range rest {
			login, _, _ := strings.Cut(arg, "@")
			if slash := strings.IndexByte(login, '/'); slash > 0 {
				s.found = append(s.found, ArgSpan{i + 1 + j, Span{slash + 1, len(login), Password}})
			}
		}
	}
}
