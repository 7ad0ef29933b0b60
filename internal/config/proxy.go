package config

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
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

// settleTransientProxy keeps the environment's proxy only if it is in use, since
// setup stores what is transient for a service that will not see NO_PROXY.
func (s *Settings) settleTransientProxy(transient Values) {
	if transient[Proxy] == "" {
		return
	}
	if s.Proxy == nil || isExempt(s.APIURL) {
		s.Proxy = nil
		delete(transient, Proxy)
		return
	}
	transient[Proxy] = s.Proxy.String() // escaped, so that any password can be stored
}

// isExempt reports whether NO_PROXY is what keeps an address from the environment's proxy.
func isExempt(address string) bool {
	target, err := url.Parse(address)
	if err != nil {
		return false
	}
	environment := httpproxy.FromEnvironment()
	with, _ := environment.ProxyFunc()(target)
	environment.NoProxy = ""
	without, _ := environment.ProxyFunc()(target)
	return with == nil && without != nil
}
