package tasks

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/inspect/project"
)

const byteOrderMark = "\ufeff"

// A manifest is what a package.json says about scripts.
type manifest struct {
	Scripts        map[string]string `json:"-"`
	PackageManager string            `json:"packageManager"`
	Workspaces     jsontext.Value    `json:"workspaces"`

	Entries map[string]jsontext.Value `json:"scripts"` // those that are no string are no script
}

// parseManifest refuses repeated keys, since managers differ on which one counts.
func parseManifest(content []byte) (manifest, error) {
	parsed := manifest{Scripts: map[string]string{}}
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), &parsed); err != nil {
		return manifest{}, err
	}
	for name, entry := range parsed.Entries {
		var text string
		if json.Unmarshal(entry, &text) == nil {
			parsed.Scripts[name] = text
		}
	}
	return parsed, nil
}

// nearestManifest returns the folder and the content of the package.json that a manager would use, or else a gap.
func (p Place) nearestManifest(asked request, directory string) (string, []byte, project.Gap) {
	for folder := range p.upFrom(directory) {
		content, err := p.Files.Read(path.Join(folder, "package.json"))
		if err == nil {
			return folder, content, ""
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", nil, project.Unreadable
		}
		if asked.directory != "" {
			break
		}
		// Some managers stop their search at these.
		for _, marker := range []string{"node_modules", "package.yaml", "package.json5", "pnpm-workspace.yaml"} {
			if !p.isAbsent(path.Join(folder, marker)) {
				return "", nil, project.Undetermined
			}
		}
	}
	return "", nil, project.Undetermined
}

// settingsFiles returns the files of a project that a manager obeys.
func settingsFiles(manager string) []string {
	switch manager {
	case "npm":
		return []string{".npmrc"}
	case "pnpm":
		return []string{".npmrc", "pnpm-workspace.yaml"}
	case "yarn":
		return []string{".npmrc", ".yarnrc"}
	}
	return nil
}

// A steering says how far a project's settings files decide what a manager runs.
type steering int

const (
	notSteered   steering = iota
	maybeSteered          // a file was not read, as .npmrc never is, since it holds tokens
	steered               // a file chooses another package, shell or set of scripts
)

// steeringOf looks at the settings files between a directory and the root.
func (p Place) steeringOf(manager, directory string) steering {
	found := notSteered
	for folder := range p.upFrom(directory) {
		for _, name := range settingsFiles(manager) {
			content, err := p.Files.Read(path.Join(folder, name))
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				found = maybeSteered
			case steersScripts(string(content)):
				return steered
			}
		}
	}
	return found
}

// upFrom yields a directory of the project, and those above it as far as the root.
func (p Place) upFrom(directory string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for project.Within(directory, p.Root) && directory != "/" && yield(directory) {
			directory = path.Dir(directory)
		}
	}
}

func steersScripts(settings string) bool {
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(settings, "\r", "\n"))) {
		line = strings.TrimLeft(line, " \t\"'"+byteOrderMark)
		end := strings.IndexAny(line, " \t\"'=:[")
		if end < 0 {
			end = len(strings.TrimSpace(line))
		}
		key := line[:end]
		isComputed := strings.ContainsAny(key, `$\{`)
		isSteering := isOneOf(strings.ReplaceAll(key, "-", ""),
			"workspace", "workspaces", "filter", "recursive", "dir", "prefix", "userconfig", "globalconfig", "yarnpath", "nodeoptions",
			"ignorescripts", "enableprepostscripts",
		)
		if isComputed || isSteering || strings.HasSuffix(key, "shell") || strings.HasSuffix(key, "cwd") {
			return true
		}
	}
	return false
}

// runsHooks reports whether a manager runs pre and post scripts. Yarn dropped them in version 2, and pnpm lacks them in 7 and 8.
func (p Place) runsHooks(manager, directory string, parsed manifest) bool {
	switch manager {
	case "pnpm":
		return !strings.HasPrefix(parsed.PackageManager, "pnpm@7.") && !strings.HasPrefix(parsed.PackageManager, "pnpm@8.")
	case "yarn":
		if version, pinned := strings.CutPrefix(parsed.PackageManager, "yarn@"); pinned {
			return strings.HasPrefix(version, "1.")
		}
		for folder := range p.upFrom(directory) {
			content, _ := p.Files.Read(path.Join(folder, ".yarnrc.yml"))
			if bytes.Contains(content, []byte("yarnPath:")) {
				return false
			}
		}
	}
	return true
}
