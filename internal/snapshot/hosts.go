package snapshot

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
)

// spellOut returns the ASCII forms of those hosts that the texts show. They have room of their own.
func (b *builder) spellOut(hosts []string, texts []Text) []Entry {
	var spelt builder
	for _, host := range hosts {
		if onlyMasked(texts, host) {
			continue
		}
		ascii, err := idna.Lookup.ToASCII(host)
		if err != nil {
			ascii, _ = idna.Punycode.ToASCII(host) // an invalid name still shows what it is made of
		}
		spelt.add("Host in ASCII", ascii, false, mask.Path)
	}
	b.hint(spelt.s.Hints)
	return spelt.s.Target
}

// onlyMasked reports whether what looked like a host is part of a credential,
// which its ASCII form would give away.
func onlyMasked(texts []Text, host string) (masked bool) {
	for _, text := range texts {
		at := 0
		for _, m := range text.Masks {
			if strings.Contains(text.Raw[at:m.Start], host) {
				return false
			}
			masked = masked || strings.Contains(text.Raw[m.Start:m.End], host)
			at = m.End
		}
		if strings.Contains(text.Raw[at:], host) {
			return false
		}
	}
	return masked
}

// dialledHosts remembers the hosts that a script names outside any URL.
func (b *builder) dialledHosts(text string, script *shell.Script) {
	if isASCII(text) {
		return
	}
	for _, c := range script.Commands {
		for _, w := range c.Args[1:] {
			host := withoutUser(w.S)
			gitRemote := c.Call.Has(programs.NamesRemotes) && host != w.S
			if c.Call.Has(programs.Dials) || gitRemote {
				b.host(host)
			}
		}
	}
}

// inspect looks at the whole of a text, whether or not it fits.
func (b *builder) inspect(text string) {
	if glyph.AnyHidden(text) {
		b.hint(risk.HiddenCharacters)
	}
	rest := text[:min(len(text), MaxTarget)]
	for {
		_, afterScheme, found := strings.Cut(rest, "://")
		if !found {
			return
		}
		rest = afterScheme
		authority := upToAny(rest[:min(len(rest), MaxField)], "/?#\\ \n\t\"'")
		if host, err := url.PathUnescape(withoutUser(authority)); err == nil {
			b.host(host)
		}
	}
}

// host remembers a host whose name is not ASCII, for Build to spell out.
func (b *builder) host(address string) {
	const most = 16
	host := upToAny(address, ":/")
	if isASCII(host) || !couldBeHost(host) || slices.Contains(b.hosts, host) {
		return
	}
	if len(b.hosts) == most {
		b.s.Dropped += len(host)
		return
	}
	b.hosts = append(b.hosts, host)
}

func couldBeHost(name string) bool {
	if len(name) > MaxField || !utf8.ValidString(name) {
		return false
	}
	return strings.ContainsAny(name, ".。．") && !strings.ContainsAny(name, " =")
}

// upToAny returns what comes before the first of the stops, or all of s.
func upToAny(s, stops string) string {
	if end := strings.IndexAny(s, stops); end >= 0 {
		return s[:end]
	}
	return s
}

func withoutUser(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
