package opencode

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/userfile"
)

// oldSettings is a name that OpenCode 1 still reads, and only in the user's own folder.
const oldSettings = "config.json"

// A settingsFile is one of the files that OpenCode merges.
type settingsFile struct {
	path string
	data []byte
	root setting
}

// A setting is a JSON value as JavaScript holds it: a name that comes again keeps its first place.
type setting struct {
	name    string
	text    string    // of a string, a number or a boolean
	members []setting // of an object, or the items of an array
}

// readSettings returns the settings files of the user and of the projects' folders. A later one wins.
func readSettings(home string, projects ...string) (files []settingsFile, err error) {
	paths := []string{filepath.Join(home, oldSettings)}
	for _, folder := range slices.Concat([]string{home}, projects) {
		paths = append(paths, filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc"))
	}
	for _, path := range paths {
		f := settingsFile{path: path}
		if err := f.read(); err != nil {
			return nil, err
		}
		if f.data != nil {
			files = append(files, f)
		}
	}
	return files, nil
}

func (f *settingsFile) read() (err error) {
	f.data, err = userfile.Read(f.path)
	text := bom.Trim(f.data)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return err
	}
	parsed, err := hujson.Parse(slices.Concat(text, []byte("\n"))) // it needs a last comment's line to end
	if err != nil || parsed.Value.Kind() != '{' {
		return fmt.Errorf("%s is not a JSON object, so it is not known whether OpenCode asks; repair the file", f.path)
	}
	f.root = settingOf("", parsed)
	if permission := f.root.get("permission"); permission.text != "" { // short for one rule on every tool
		f.root.set(setting{name: "permission", members: []setting{{name: "*", text: permission.text}}})
	}
	return nil
}

func settingOf(name string, v hujson.Value) setting {
	s := setting{name: name}
	switch v := v.Value.(type) {
	case hujson.Literal:
		s.text = v.String()
	case *hujson.Object:
		for _, m := range v.Members {
			s.set(settingOf(m.Name.Value.(hujson.Literal).String(), m.Value))
		}
	case *hujson.Array:
		for _, item := range v.Elements {
			s.members = append(s.members, settingOf("", item))
		}
	}
	return s
}

func (s setting) index(name string) int {
	return slices.IndexFunc(s.members, func(m setting) bool { return m.name == name })
}

func (s setting) get(name string) setting {
	if i := s.index(name); i >= 0 {
		return s.members[i]
	}
	return setting{name: name}
}

func (s *setting) set(member setting) {
	if i := s.index(member.name); i >= 0 {
		s.members[i] = member
		return
	}
	s.members = append(s.members, member)
}

// with merges a later object into s, at every depth. Anything else replaces s.
func (s setting) with(later setting) setting {
	if s.text != "" || later.text != "" {
		return later
	}
	s.members = slices.Clone(s.members)
	for _, m := range later.members {
		s.set(s.get(m.name).with(m))
	}
	return s
}

// A rule says what happens to the calls of a tool that match a pattern.
type rule struct{ tool, pattern, effect string }

// rules returns those under "tools" and "permission", in their order.
func (s setting) rules() (rules []rule) {
	var switches setting
	for _, tool := range s.get("tools").members {
		effect := "deny"
		if tool.text == "true" {
			effect = "allow"
		}
		switches.set(setting{name: tool.name, text: effect})
	}
	for _, tool := range switches.with(s.get("permission")).members {
		if tool.text != "" {
			rules = append(rules, rule{tool.name, "*", tool.text})
		}
		for _, pattern := range tool.members {
			rules = append(rules, rule{tool.name, pattern.name, pattern.text})
		}
	}
	return rules
}

// listedRules returns those in OpenCode 2's own form.
func (s setting) listedRules() (rules []rule) {
	for _, item := range s.get("permissions").members {
		rules = append(rules, rule{item.get("action").text, item.get("resource").text, item.get("effect").text})
	}
	return rules
}

// mergedRules reads files as OpenCode 1 does: a project's rule for a tool takes the place of the user's.
func mergedRules(files []settingsFile) []rule {
	var merged setting
	var listed []rule
	for _, f := range files {
		merged = merged.with(f.root)
		listed = append(listed, f.root.listedRules()...)
	}
	return append(merged.rules(), listed...)
}

// joinedRules reads files as OpenCode 2 does: a project's rules follow all of the user's.
func joinedRules(files ...settingsFile) (rules []rule) {
	for _, f := range files {
		rules = slices.Concat(rules, f.root.rules(), f.root.listedRules())
	}
	return rules
}

// askBeforeCommands reports whether some command gets a prompt. The last rule that matches wins.
func askBeforeCommands(rules []rule) (asking bool) {
	for _, r := range rules {
		isBash, _ := path.Match(r.tool, "bash") // a broken pattern matches nothing
		isShell, _ := path.Match(r.tool, "shell")
		if (isBash || isShell) && (r.effect == "ask" || r.pattern == "*") {
			asking = r.effect == "ask"
		}
	}
	return asking
}
