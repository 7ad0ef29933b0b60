// Package sshname keeps a destination that is handed to ssh from being read as
// an option, or as shell syntax in a ProxyCommand.
package sshname

import (
	"errors"
	"strings"
)

// Check refuses anything but a plain [user@]host or ssh:// address.
func Check(destination string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+@:/[]"
	for part := range strings.SplitSeq(strings.TrimPrefix(destination, "ssh://"), "@") {
		plain := part != "" && strings.Trim(part, allowed) == ""
		if !plain || strings.HasPrefix(part, "-") {
			return errors.New("the SSH host looks like an option, or holds a character that no host does; give [user@]host, and put options in ~/.ssh/config")
		}
	}
	return nil
}

// Host returns the host of [user@]host or ssh://[user@]host[:port][/].
func Host(destination string) string {
	host := destination
	if _, rest, isURL := strings.Cut(destination, "://"); isURL {
		host = rest
	}
	host = host[strings.LastIndex(host, "@")+1:]
	host, _, _ = strings.Cut(host, "/")
	if bracketed, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(bracketed, "]")
	} else if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	return host
}
