package tasks

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/project"
)

// maxMembers is how many entries of a workspace are looked at.
const maxMembers = 100

// A manifest is what a package.json says about scripts.
type manifest struct {
	folder         string
	name           string
	packageManager string
	workspaces     []string
	scripts        map[string]string
	order          []string // the names of the scripts
}

// manifestIn reads a folder's package.json. Of a repeated key the last counts, as in JavaScript.
func (l *lookup) manifestIn(folder string) (m manifest, found bool) {
	text, found := l.read(path.Join(folder, "package.json"))
	m = manifest{folder: folder, scripts: map[string]string{}}
	if !found || text == "" && len(l.task.Unread) > 0 {
		return m, found
	}
	parsed, err := fastjson.Parse(strings.ToValidUTF8(text, "\ufffd"))
	if err != nil || fastjson.Validate(text) != nil || parsed.Type() != fastjson.TypeObject {
		l.doubt(project.Unreadable)
		return m, true
	}
	fields := map[string]*fastjson.Value{}
	parsed.GetObject().Visit(func(key []byte, value *fastjson.Value) { fields[string(key)] = value })
	m.name = string(fields["name"].GetStringBytes())
	m.packageManager = string(fields["packageManager"].GetStringBytes())
	for _, pattern := range slices.Concat(fields["workspaces"].GetArray(), fields["workspaces"].GetArray("packages")) {
		m.workspaces = append(m.workspaces, string(pattern.GetStringBytes()))
	}
	fields["scripts"].GetObject().Visit(func(key []byte, value *fastjson.Value) {
		if _, repeated := m.scripts[string(key)]; !repeated {
			m.order = append(m.order, string(key))
		}
		m.scripts[string(key)] = string(value.GetStringBytes())
	})
	return m, true
}

// manifests returns those from the directory up to the root, nearest first.
func (l *lookup) manifests() []manifest {
	var found []manifest
	for folder := range l.upFrom(l.Directory) {
		if m, ok := l.manifestIn(folder); ok {
			found = append(found, m)
		}
		if len(found) > 0 {
			continue
		}
		for _, marker := range []string{"node_modules", "package.yaml", "package.json5"} { // some managers stop their search at these
			if _, err := l.Files.Folder(path.Join(folder, marker)); !errors.Is(err, fs.ErrNotExist) {
				l.lose(project.Undetermined)
			}
		}
	}
	return found
}

// workspace returns the root of the nearest workspace, and the patterns of its packages.
func (l *lookup) workspace(manager string, manifests []manifest) (root string, patterns []string) {
	if manager != "pnpm" {
		at := slices.IndexFunc(manifests, func(m manifest) bool { return len(m.workspaces) > 0 })
		if at < 0 {
			return "", nil
		}
		return manifests[at].folder, manifests[at].workspaces
	}
	for folder := range l.upFrom(l.Directory) {
		if content, err := l.Files.ReadSettings(path.Join(folder, "pnpm-workspace.yaml")); l.exists(err) {
			return folder, listedPackages(string(content))
		}
	}
	return "", nil
}

// listedPackages reads the list "packages" of pnpm-workspace.yaml. Any other form than one entry a line may name any folder.
func listedPackages(text string) (patterns []string) {
	inList := false
	for line := range strings.Lines(bom.Trim(text)) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		entry, isEntry := strings.CutPrefix(line, "- ")
		switch {
		case line == "":
		case isEntry && inList:
			patterns = append(patterns, strings.Trim(entry, ` "'`))
		case line != "packages:" && strings.HasPrefix(strings.TrimLeft(line, `{"'`), "packages"):
			return []string{"**"}
		default:
			inList = line == "packages:"
		}
	}
	return patterns
}

// members returns the packages of a workspace, and whether those are surely all. It knows the patterns "folder" and "folder/*".
func (l *lookup) members(root string, patterns []string) (found []manifest, complete bool) {
	var folders []string
	complete = len(patterns) <= maxMembers
	for _, pattern := range patterns[:min(len(patterns), maxMembers)] {
		parent, last := path.Split(path.Join(root, pattern))
		switch {
		case strings.HasPrefix(pattern, "!"):
		case strings.ContainsAny(strings.TrimSuffix(path.Clean(pattern), "*"), "*?[{(") && last != "**":
			complete = false
		case isOneOf(last, "* **"):
			names, err := l.Files.List(path.Clean(parent))
			complete = (!l.exists(err) || last == "*") && complete
			for _, name := range names[:min(len(names), maxMembers+1)] {
				folders = append(folders, parent+name)
			}
		default:
			complete = complete && !strings.Contains(last, "*")
			folders = append(folders, parent+last)
		}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	for _, folder := range folders[:min(len(folders), maxMembers)] {
		if m, ok := l.manifestIn(folder); ok && folder != root {
			found = append(found, m)
		}
	}
	return found, complete && len(folders) <= maxMembers
}

// readSettings notes what a manager's settings files may change, and reports whether they turn scripts on or off.
func (l *lookup) readSettings(manager, directory string) (switchesHooks bool) {
	files := ".npmrc"
	switch manager {
	case "node":
		files = ""
	case "pnpm":
		files += " pnpm-workspace.yaml .pnpmfile.cjs .pnpmfile.mjs"
	case "yarn":
		files += " .yarnrc .yarnrc.yml"
	case "bun":
		files += " bunfig.toml"
	}
	for folder := range l.upFrom(directory) {
		for name := range strings.FieldsSeq(files) {
			content, err := l.Files.ReadSettings(path.Join(folder, name))
			if l.exists(err) && strings.HasPrefix(name, ".pnpmfile") {
				l.doubt(project.Settings)
				continue
			}
			for line := range strings.Lines(strings.ReplaceAll(string(content), "\r", "\n")) {
				switchesHooks = l.readSetting(line) || switchesHooks
			}
		}
	}
	return switchesHooks
}

// readSetting judges a line of INI, YAML or TOML by its key, and reports whether it turns scripts on or off.
func (l *lookup) readSetting(line string) (switchesHooks bool) {
	key := strings.ToLower(strings.TrimLeft(line, " \t\"'"+bom.Mark))
	if end := strings.IndexAny(key, " \t\n\"'=:[#;/"); end >= 0 {
		key = key[:end]
	}
	isComputed := strings.ContainsAny(key, `$\{?`)
	key = strings.ReplaceAll(strings.ReplaceAll(key[strings.LastIndexByte(key, '.')+1:], "-", ""), "_", "")
	switch {
	case isComputed, isOneOf(key, "workspace workspaces filter filterprod recursive dir prefix cwd userconfig globalconfig"):
		l.lose(project.Settings)
	case isOneOf(key, "shell scriptshell nodeoptions path yarnpath plugins pnpmfile globalpnpmfile configdependencies preload "+
		"injectenvironmentfiles onloadscript"):
		l.doubt(project.Settings)
		l.task.Pinned = false // it may name a file of code
	}
	return isOneOf(key, "ignorescripts enableprepostscripts")
}
