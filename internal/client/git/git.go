// Package git runs git's plumbing so that it reaches no network, takes no optional
// lock, and runs nothing that a repository configures.
package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"approvalbot/internal/inspect/project"
)

// ErrRefused means that git ran, and ended with a failure.
var ErrRefused = errors.New("git refused")

// A Runner runs git in one folder of a repository.
type Runner struct {
	Directory string

	config    []setting
	overrides []string
}

type setting struct{ key, value string }

// Open reads the settings of the repository around a folder, to switch off those that name a program.
func Open(ctx context.Context, directory string) (Runner, error) {
	r := Runner{Directory: directory}
	r.overrides = []string{"core.fsmonitor=", "core.hooksPath=" + os.DevNull, "protocol.allow=never", "core.quotePath=false", "gc.auto=0"}
	listed, err := r.Output(ctx, "", "config", "--list", "-z")
	if err != nil {
		return Runner{}, err
	}
	for _, entry := range Split(listed) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		r.config = append(r.config, setting{key: key, value: value})
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") { // no option can name it
			return Runner{}, project.Settings
		}
		r.overrides = append(r.overrides, key+"=")
	}
	return r, nil
}

// In returns a Runner for another folder of the same repository.
func (r Runner) In(directory string) Runner {
	r.Directory = directory
	return r
}

// Setting returns the last value of a key, or "". The key's first and last parts must be in lower case.
func (r Runner) Setting(key string) string {
	for _, s := range slices.Backward(r.config) {
		if s.key == key {
			return s.value
		}
	}
	return ""
}

// Output returns what git prints. Its error is ErrRefused, or else a project.Why.
func (r Runner) Output(ctx context.Context, input string, args ...string) (string, error) {
	var out bytes.Buffer
	err := r.Stream(ctx, strings.NewReader(input), &out, args...)
	return out.String(), err
}

// Stream is Output for input and output of any size.
func (r Runner) Stream(ctx context.Context, in io.Reader, out io.Writer, args ...string) error {
	all := []string{"--no-pager"}
	for _, override := range r.overrides {
		all = append(all, "-c", override)
	}
	command := exec.CommandContext(ctx, "git", append(all, args...)...)
	command.Dir = r.Directory
	command.Env = environment()
	command.Stdin = in
	command.Stdout = out
	command.WaitDelay = 100 * time.Millisecond
	err := command.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return project.TooSlow
	case exited && exit.Exited():
		return ErrRefused
	}
	return project.Unreadable
}

// environment drops git's own variables, apart from those that say where the user's settings are.
func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		namesSettings := name == "GIT_CONFIG_GLOBAL" || name == "GIT_CONFIG_SYSTEM" || name == "GIT_CONFIG_NOSYSTEM"
		return strings.HasPrefix(name, "GIT_") && !namesSettings
	})
	return append(kept, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0")
}

// Split returns the records of output that was asked for with -z.
func Split(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
