package programs

import (
	"slices"
	"strings"
)

// SSHTargets returns the destinations that the call reaches over SSH, jump hosts included. Each is
// as typed: host, user@host or a URL. Of host:path it is the host. A computed one keeps its Hole.
func (c *Call) SSHTargets() []string {
	var targets []string
	hadOperand := false
	for _, part := range c.Parts {
		switch {
		case part.Role == OptionValue:
			targets = append(targets, sshTargetsOfOption(part)...)
		case part.Role != Operand:
		case c.Has(SSHLogin) && !hadOperand, c.Has(SSHLoginLast) && part.Arg == c.End-1:
			host, _ := sshHost(part.Text)
			targets = append(targets, host)
		case c.Has(SSHPaths):
			mayBeRemote := isOnlyHoles(part.Text) && c.Has(Client)
			if host, remote := sshHost(part.Text); remote || mayBeRemote {
				targets = append(targets, host)
			}
		case c.Has(SSHRepository) && (!hadOperand || strings.Contains(part.Text, "@") || strings.Contains(part.Text, "://")):
			if host, remote := sshHost(part.Text); remote { // a later a:b is a refspec
				targets = append(targets, host)
			}
		}
		hadOperand = hadOperand || part.Role == Operand
	}
	return slices.DeleteFunc(targets, func(target string) bool { return target == "" || target == "none" })
}

func sshTargetsOfOption(value Part) []string {
	switch {
	case value.Kind.Is(JumpHosts):
		return strings.Split(value.Text, ",")
	case value.Kind.Is(SSHCommand):
		return sshTargetsOfCommand(value.Text)
	case value.Kind.Is(Endpoint) && strings.HasPrefix(value.Text, "ssh://"):
		return []string{value.Text}
	case !value.Kind.Is(SSHSetting):
		return nil
	}
	setting := strings.TrimSpace(value.Text)
	end := max(strings.IndexAny(setting, "= \t"), 0)
	rest := strings.Trim(setting[end:], "= \t\"")
	switch strings.ToLower(setting[:end]) {
	case "hostname", "proxyjump":
		return strings.Split(rest, ",")
	case "proxycommand":
		return sshTargetsOfCommand(rest)
	}
	return nil
}

func sshTargetsOfCommand(command string) []string {
	const mostWords = 64
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil
	}
	call := Match(words[:min(len(words), mostWords)])
	return call.SSHTargets()
}

// sshHost takes the path off host:path, and reports whether the word is a place that SSH reaches.
func sshHost(word string) (host string, remote bool) {
	if scheme, _, isURL := strings.Cut(word, "://"); isURL && !strings.Contains(scheme, ":") {
		return word, isChoice(scheme, "ssh|scp|sftp|git+ssh|ssh+git")
	}
	if address, _, bracketed := strings.Cut(word, "]:"); bracketed && !strings.Contains(address, "/") {
		return address + "]", true
	}
	host, rest, found := strings.Cut(word, ":")
	isDaemonOrIPv6 := strings.HasPrefix(rest, ":") || strings.Count(word, ":") > 2 && !strings.Contains(word, "/")
	if !found || isDaemonOrIPv6 || strings.Contains(host, "/") {
		return word, false
	}
	return host, true
}
