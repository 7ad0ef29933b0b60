package routing

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/config/routes"
	"approvalbot/internal/inspect/risk"
)

// Matching returns the rules whose given keys all match, in the file's order.
// What is not known of a request matches: a rule only narrows.
func (r Router) Matching(subject Subject) (matching []routes.Rule) {
	if len(r.Rules) == 0 {
		return nil
	}
	hosts := spellings(subject.Host)
	for _, target := range subject.Targets {
		hosts = append(hosts, spellings(target)...)
	}
	var folders [][]string
	for _, folder := range subject.Folders {
		folders = append(folders, routes.Folders(folder))
	}
	hints := subject.Hints.Labels()
	anyHost := slices.Contains(subject.Targets, risk.Anything)
	anyDirectory := len(folders) == 0 || slices.ContainsFunc(subject.Folders, func(folder string) bool { return !path.IsAbs(folder) })
	anyHint := subject.Unread || subject.Hints.Has(risk.Unparsed)

	isHost := func(pattern string) bool {
		return anyHost || slices.ContainsFunc(hosts, func(host string) bool { return fits(pattern, host) })
	}
	isDirectory := func(patterns []string) bool {
		return anyDirectory || slices.ContainsFunc(folders, func(parts []string) bool { return mayLieIn(patterns, parts) })
	}
	isProvider := func(name string) bool { return name == subject.Provider }
	isHint := func(label string) bool { return anyHint || slices.Contains(hints, label) }

	for i := range r.Rules {
		rule := &r.Rules[i]
		if holds(rule.Hosts, isHost) && holds(rule.Providers, isProvider) && holds(rule.Risk, isHint) && holds(rule.Directories, isDirectory) {
			matching = append(matching, *rule)
		}
	}
	return matching
}

// mayLieIn reports whether a path may lie in a folder that fits the patterns. A last part
// with a star stands for its matches, and for all that lies under them.
func mayLieIn(patterns, parts []string) bool {
	for i, pattern := range patterns {
		switch {
		case i == len(parts):
			return false
		case i == len(parts)-1 && strings.Contains(parts[i], "*"):
			return strings.ContainsAny(pattern, "*?[") || fits(parts[i], pattern)
		case !fits(pattern, parts[i]):
			return false
		}
	}
	return true
}

// holds is true of a key that is not given, or that has a value which matches.
func holds[T any](values []T, matches func(T) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, matches)
}

// fits also takes a pattern literally, for a folder with a name such as [id].
func fits(pattern, name string) bool {
	// Most patterns differ from the name in their plain start or end, which path.Match is slow to see.
	for i := 0; i < min(len(pattern), len(name)) && isPlain(pattern[i]); i++ {
		if pattern[i] != name[i] {
			return false
		}
	}
	for i := 1; i <= min(len(pattern), len(name)) && isPlain(pattern[len(pattern)-i]); i++ {
		if pattern[len(pattern)-i] != name[len(name)-i] {
			return false
		}
	}
	matched, _ := path.Match(pattern, name) // the pattern was checked when it was read
	return matched || pattern == name
}

func isPlain(c byte) bool { return c != '*' && c != '?' && c != '[' && c != ']' && c != '\\' }

// spellings returns a host's name in lower case, with and without its domain.
func spellings(host string) []string {
	if host == "" {
		return nil
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	short, _, hasDomain := strings.Cut(host, ".")
	if _, err := netip.ParseAddr(host); err == nil || !hasDomain {
		return []string{host}
	}
	return []string{host, short}
}
