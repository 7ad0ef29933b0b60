package risk

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// SecretSenders returns the commands that send a whole credential file off the machine. To log in with one is not to send it.
func SecretSenders(s *shell.Script) (found []*shell.Command) {
	var senders []*shell.Command
	var sinks []shell.Node
	for _, c := range s.Commands {
		effects := c.Call.Effects()
		leaves := effects&programs.Network != 0 && c.Call.Has(programs.Dials) || effects&programs.Publishes != 0
		if !leaves || c.Name == "git" || staysOnLoopback(&c.Call) {
			continue
		}
		if slices.ContainsFunc(uploads(c), isCredential) {
			found = append(found, c)
		}
		senders = append(senders, c)
		sinks = append(append(sinks, c.Input), sentValues(c)...)
	}
	if len(senders) > 0 && credentialReaches(s, s.Reaching(sinks...)) {
		return senders
	}
	return found
}

// uploads returns the names of the local files that a command sends.
func uploads(c *shell.Command) (names []string) {
	copies := c.Call.Effects()&programs.Publishes != 0 && !c.Call.Has(programs.Fetches)
	var option string
	for _, part := range c.Call.Parts {
		if part.Role == programs.Option {
			option = part.Text
			continue
		}
		_, attached, isAttached := strings.Cut(part.Text, "@")
		isLocal := !strings.Contains(strings.Split(part.Text, "/")[0], ":")
		switch {
		case isAttached && c.Call.Has(programs.Fetches) && isLocal:
			names = append(names, strings.Split(attached, ";")[0])
		case slices.Contains([]string{"-T", "--upload-file", "--post-file", "--body-file"}, option):
			names = append(names, part.Text)
		case copies && isLocal && part.Role == programs.Operand && !programs.AnyMatches([]string{option}, loginOptions...):
			names = append(names, part.Text)
		}
		option = ""
	}
	return names
}

// loginOptions take what a program proves itself with, or what it leaves out.
var loginOptions = []string{"-H", "--header", "-u", "--user", "-b", "--cookie", "--*key*", "--*cert*", "--*token*", "--*password*", "--*config*", "--*-file", "--exclude*"}

// sentValues returns what fills a command's arguments, apart from its login.
func sentValues(c *shell.Command) (nodes []shell.Node) {
	if !c.Call.Has(programs.Fetches) {
		return nil
	}
	var option string
	for _, part := range c.Call.Parts {
		if part.Role == programs.Option {
			option = part.Text
			continue
		}
		if !programs.AnyMatches([]string{option}, loginOptions...) {
			for fill := range c.Args[part.Arg].Fills() {
				nodes = append(nodes, fill.From)
			}
		}
		option = ""
	}
	return nodes
}

// credentialReaches reports whether a whole credential file is read into one of the nodes. A filter such as grep takes only a part.
func credentialReaches(s *shell.Script, nodes []bool) bool {
	for _, c := range s.Commands {
		readsWhole := slices.Contains([]string{"cat", "base64", "tar", "zip", "gzip", "xxd", "head", "tail"}, c.Name)
		if readsWhole && nodes[c.Output] && slices.ContainsFunc(c.Call.Args[1:], isCredential) {
			return true
		}
	}
	return slices.ContainsFunc(s.Files, func(f shell.File) bool { return !f.Written && nodes[f.Path.Into] && isCredential(f.Path.S) })
}

func isCredential(name string) bool {
	isPublic := programs.AnyMatches([]string{path.Base(name)}, "-*", "*.pub", "known_hosts", "authorized_keys")
	return !isPublic && filenames.Of(name) == filenames.HoldsSecrets
}

// MigratesElsewhere reports whether a command changes the schema of a database whose host, or whose live environment, the script names.
func MigratesElsewhere(s *shell.Script, c *shell.Command) bool {
	if !c.Call.Migrates() {
		return false
	}
	var option string
	for _, part := range c.Call.Parts {
		name, value, _ := strings.Cut(part.Text, "=")
		if part.Role != programs.Option && (namesLiveDatabase(option, part.Text) || namesLiveDatabase(name, value)) {
			return true
		}
		option = ""
		if part.Role == programs.Option {
			option = part.Text
		}
	}
	return slices.ContainsFunc(s.Assigns, func(a shell.Assign) bool { return namesLiveDatabase(a.Name, a.Value.S) })
}

// namesLiveDatabase judges an option or a variable by its name and its value.
func namesLiveDatabase(name, value string) bool {
	named := func(patterns ...string) bool {
		return programs.AnyMatches([]string{strings.ToLower(name)}, patterns...)
	}
	isLive := programs.AnyMatches([]string{strings.ToLower(value)}, "prod*", "*.prod*", "*-prod*", "staging*", "live")
	address := strings.TrimPrefix(value, "jdbc:")
	switch {
	case isURL(address):
		isDatabase := !programs.AnyMatches([]string{address}, "file:*", "sqlite*", "http*", "ws*", "redis*", "amqp*", "smtp*", "s3:*", "*:///*")
		return isDatabase && !isLoopback(address)
	case named("-h", "--host", "host", "pghost", "*db_host", "mysql_host", "database_host"):
		host, _, _ := strings.Cut(value, " ")
		return !strings.HasPrefix(host, "/") && !isLoopback(host)
	case named("*database_url", "*db_url", "*-url", "*dsn"):
		return programs.HasHole(value)
	}
	return isLive && named("-e", "--env*", "*_env", "--stage", "--settings", "--target", "--database")
}
