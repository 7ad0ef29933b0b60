package hub

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"approvalbot/internal/inspect/shellquote"
)

// fixedOptions overrule whatever in the user's config would keep ssh from being a plain pipe.
var fixedOptions = []string{
	"IgnoreUnknown=*", // an older ssh lacks some of these; a narrower list would replace the user's own
	"BatchMode=yes",
	"ConnectTimeout=10",
	"ConnectionAttempts=1",
	"ControlPath=none", // a shared master connection could be one that another key had opened
	"ClearAllForwardings=yes",
	"Tunnel=no",
	"RemoteCommand=none",
	"RequestTTY=no",
	"SessionType=default",
	"StdinNull=no",
	"ForkAfterAuthentication=no",
	"PermitLocalCommand=no",
	"LogLevel=ERROR", // the reason for a failure is neither silenced nor buried
}

// routeOptions say how the hub is reached and recognised, as ssh -G names them.
var routeOptions = []string{
	"user", "port", "addressfamily", "bindaddress", "bindinterface", "proxycommand", "proxyusefdpass",
	"hostkeyalias", "stricthostkeychecking", "checkhostip", "knownhostscommand", "verifyhostkeydns",
	"nohostauthenticationforlocalhost", "hashknownhosts", "updatehostkeys", "requiredrsasize", "ciphers", "macs",
	"kexalgorithms", "casignaturealgorithms", "pubkeyacceptedalgorithms", "pubkeyacceptedkeytypes",
	"compression", "ipqos",
}

// pathOptions are the route's options that hold one path, which ssh -G prints without quotes.
var pathOptions = []string{"identityagent", "revokedhostkeys", "securitykeyprovider", "pkcs11provider"}

func sshArguments(ctx context.Context, hub, identity string) []string {
	args := append([]string{"-T", "-a", "-x"}, asFlags(fixedOptions)...)
	if identity != "" {
		args = append(args, "-i", identity)
		args = append(args, asFlags([]string{"IdentitiesOnly=yes", "PubkeyAuthentication=yes", "PreferredAuthentications=publickey"})...)
		// No option takes back a key that the config names, so ssh gets the route without the config.
		config := resolveConfig(ctx, slices.Concat(args, []string{"-G", "--", hub}))
		if namesAnotherKey(config, identity) {
			args = append(args, "-F", "/dev/null")
			defaults := resolveConfig(ctx, slices.Concat(args, []string{"-G", "--", hub}))
			args = slices.Concat(args, asFlags(routeOf(config)), asFlags(hostKeyOptions(config, defaults)))
		}
	}
	// The hub's forced command replaces this one, which names no host and so would fail.
	return append(args, "--", hub, "approvalbot relay")
}

func asFlags(options []string) (flags []string) {
	for _, option := range options {
		flags = append(flags, "-o", option)
	}
	return flags
}

// An sshOption is one line from ssh -G.
type sshOption struct{ name, value string }

// resolveConfig returns what ssh -G prints. If that fails, so does the link, which says why.
func resolveConfig(ctx context.Context, args []string) (config []sshOption) {
	ctx, cancel := context.WithTimeout(ctx, greetTime)
	defer cancel()
	ssh := exec.CommandContext(ctx, "ssh", args...)
	ssh.WaitDelay = time.Second
	printed, _ := ssh.Output()
	for line := range strings.Lines(string(printed)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		config = append(config, sshOption{name: name, value: value})
	}
	return config
}

func namesAnotherKey(config []sshOption, identity string) bool {
	return slices.ContainsFunc(config, func(o sshOption) bool { return o.name == "identityfile" && o.value != identity })
}

// routeOf returns the options that reach the same hub in the same way.
func routeOf(config []sshOption) (options []string) {
	for _, o := range config {
		switch {
		case slices.Contains(routeOptions, o.name):
			options = append(options, o.name+"="+o.value)
		case slices.Contains(pathOptions, o.name):
			options = append(options, o.name+`="`+o.value+`"`)
		case o.name == "hostname":
			options = append(options, "hostname="+strings.ReplaceAll(o.value, "%", "%%"))
		case o.name == "userknownhostsfile" || o.name == "globalknownhostsfile":
			// Spaces part these paths, and can also lie within one.
			paths := strings.NewReplacer(" /", `" "/`, " ~", `" "~`).Replace(o.value)
			options = append(options, o.name+`="`+paths+`"`)
		case o.name == "proxyjump":
			options = append(options, "proxycommand="+jumpCommand(o.value))
		}
	}
	return options
}

// hostKeyOptions gives the config's kinds of host key as a change to ssh's own list, where
// it can. Given a whole list, ssh no longer prefers the kind that it knows the hub by.
func hostKeyOptions(config, defaults []sshOption) []string {
	const name = "hostkeyalgorithms"
	wanted, usual := listOf(config, name), listOf(defaults, name)
	added, removed := without(wanted, usual), without(usual, wanted)
	switch {
	case slices.Equal(wanted, usual):
		return nil
	case slices.Equal(wanted, slices.Concat(usual, added)):
		return []string{name + "=+" + strings.Join(added, ",")}
	case slices.Equal(wanted, without(usual, removed)):
		return []string{name + "=-" + strings.Join(removed, ",")}
	}
	return []string{name + "=" + strings.Join(wanted, ",")}
}

func listOf(config []sshOption, name string) []string {
	for _, o := range config {
		if o.name == name {
			return strings.Split(o.value, ",")
		}
	}
	return nil
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}

// jumpCommand spells a ProxyJump out. Left to ssh, the jump hosts would lose their config too.
func jumpCommand(jumps string) string {
	hops := strings.Split(strings.ReplaceAll(jumps, "%", "%%"), ",")
	last := len(hops) - 1
	command := []string{"ssh", "-o", "BatchMode=yes", "-W", "[%h]:%p"}
	if last > 0 {
		command = append(command, "-J", strings.Join(hops[:last], ","))
	}
	return shellquote.Join(append(command, "ssh://"+hops[last])...)
}
