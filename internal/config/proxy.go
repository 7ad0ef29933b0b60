package config

import (
	"net/url"
	"slices"
	"strings"
)

// proxySchemes are those that net/http can speak to a proxy.
var proxySchemes = []string{"http", "https", "socks5", "socks5h"}

// setProxy reads host:port as an HTTP proxy, as net/http does. Its warning
// quotes nothing, since the value can hold a password.
func setProxy(s *Settings, v string) error {
	if !strings.Contains(v, "://") {
		v = "http://" + v
	}
	proxy, err := url.Parse(v)
	if err != nil || !isProxy(proxy) {
		return warning("it is not a proxy's address, and is ignored; write it like http://proxy.example:3128 or socks5://user:password@proxy.example:1080, with a password's punctuation percent-encoded")
	}
	s.Proxy = proxy
	return nil
}

func isProxy(u *url.URL) bool {
	// A bare /, ? or # in a password ends the host early, and the user's name would be dialled.
	passwordSpilled := strings.Contains(u.Path+u.RawQuery+u.Fragment, "@")
	return slices.Contains(proxySchemes, u.Scheme) && u.Hostname() != "" && !passwordSpilled
}
