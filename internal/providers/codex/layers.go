package codex

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/userfile"
)

// A layer is the part of one config.toml, or of the administrator's policy, that bears on us.
type layer struct {
	path   string
	fault  error
	policy string

	Sandbox  string `toml:"sandbox_mode"`
	Reviewer string `toml:"approvals_reviewer"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
}

// readLayer reads a file, which need not exist.
func readLayer(path string) layer {
	l := layer{path: path}
	data, _ := userfile.Read(l.path)
	data = bom.Trim(data)
	var syntaxOnly struct{}
	if bad, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(data, &syntaxOnly)); ok {
		line, _ := bad.Position()
		l.fault = fmt.Errorf("%s line %d is not valid TOML, so Codex does not start; repair it", l.path, line)
	}
	_ = toml.Unmarshal(data, &l)

	var policy struct { // apart, since it may also be a table
		Name string `toml:"approval_policy"`
	}
	_ = toml.Unmarshal(data, &policy)
	l.policy = policy.Name
	return l
}

// layers are the user's settings, those of the project here if Codex trusts it, and the administrator's policy.
type layers []layer

func readLayers(home string) layers { return readLayersWith(home, requirementsPath) }

func readLayersWith(home, requirements string) layers {
	user := readLayer(filepath.Join(home, "config.toml"))
	all := layers{user}
	trusted := false
	for _, dir := range userfile.ProjectDirs() {
		trusted = trusted || user.Projects[dir].Trust == "trusted"
		if trusted {
			all = append(all, readLayer(filepath.Join(dir, ".codex", "config.toml")))
		}
	}
	return append(all, readLayer(requirements))
}

// deciding returns the last layer that sets something, or else the user's.
func (all layers) deciding(sets func(layer) bool) layer {
	for _, l := range slices.Backward(all) {
		if sets(l) {
			return l
		}
	}
	return all[0]
}

// checkSwitches says which file keeps Codex from running any hook.
func (all layers) checkSwitches() error {
	if broken := all.deciding(func(l layer) bool { return l.fault != nil }); broken.fault != nil {
		return broken.fault
	}
	l := all.deciding(func(l layer) bool { return l.Features.Hooks != nil })
	if l.Features.Hooks != nil && !*l.Features.Hooks {
		return errors.New("features.hooks is false; remove it from " + l.path)
	}
	return nil
}
