package risk

import (
	"net/netip"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// staysOnLoopback reports whether a client names this machine, and nothing that may be another.
func staysOnLoopback(call *programs.Call) bool {
	dials := call.Has(programs.Dials)
	if !dials && !call.Has(programs.Queries) {
		return false
	}
	found := false
	var option string
	for _, part := range call.Parts {
		if part.Role == programs.Option {
			option = part.Text
			if dials && reroutes(call, option) {
				return false
			}
			continue
		}
		namesHost := option == "--host" || option == "--url" || option == "-h" && !dials
		option = ""
		if !namesHost && !isURL(part.Text) && (!dials || part.Role != programs.Operand || !mayBeHost(part.Text)) {
			continue
		}
		if !isLoopback(part.Text) {
			return false
		}
		found = true
	}
	return found
}

// reroutes is true of an option that can send a connection elsewhere, or name further hosts.
func reroutes(call *programs.Call, option string) bool {
	if call.Wraps != nil { // a remote shell
		return slices.Contains([]string{"-J", "-F", "-o", "-L", "-R", "-D", "-W"}, option)
	}
	return slices.Contains([]string{"-x", "-K", "--config", "--resolve", "--connect-to", "--input-file", "--preproxy"}, option) ||
		strings.HasPrefix(option, "--proxy") || strings.HasPrefix(option, "--socks")
}

func isURL(word string) bool {
	scheme, _, ok := strings.Cut(word, "://")
	return ok && !strings.ContainsAny(scheme, " \"'={")
}

// mayBeHost is false of ports, methods, files, formats and data.
func mayBeHost(word string) bool {
	isNumber := len(word) <= 5 && strings.Trim(word, "0123456789") == ""
	isMethod := slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}, word)
	first, _, _ := strings.Cut(word, "/")
	return !isNumber && !isMethod && strings.Trim(first, ".-") != "" && !strings.ContainsAny(first, " %\"=\\")
}

// isLoopback reads a URL, or a host with or without a user and a port.
func isLoopback(address string) bool {
	if strings.Contains(address, "host=") || strings.Contains(address, "hostaddr=") {
		return false // a database URL's query overrides its host
	}
	if isURL(address) {
		_, address, _ = strings.Cut(address, "://")
	}
	if end := strings.IndexAny(address, "/?#\\"); end >= 0 {
		address = address[:end]
	}
	host := strings.ToLower(address[strings.LastIndexByte(address, '@')+1:])
	switch {
	case strings.Contains(host, ","): // a list
		return false
	case strings.HasPrefix(host, "["):
		host, _, _ = strings.Cut(host[1:], "]")
	case strings.Count(host, ":") == 1:
		host, _, _ = strings.Cut(host, ":")
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
