package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers"
)

// judgeSwitches holds a call that could switch the guard off, or get past it. No rule lifts that.
func (e *exam) judgeSwitches() {
	for _, part := range e.trace.Parts {
		if e.isLate() {
			return
		}
		if c := part.Command; c != nil && !c.Dir.Elsewhere {
			e.holdIf(unhooks(part.Script, c) || e.codeWritesSwitch(c), ruling.SwitchesOff)
		}
		e.holdIf(part.Command != nil && part.Runner == nil && part.Command.IsBareShell, ruling.BareShell)
	}
	if writes := e.writes(); len(writes) > 0 {
		ours := e.findSwitches()
		e.holdIf(slices.ContainsFunc(writes, ours.areTouchedBy), ruling.SwitchesOff)
	}
}

// steeringVariables tell an agent where its hooks are, or a hook where its rules are.
func steeringVariables() []string {
	names := []string{"BOT_DATA_DIR", "HOME", "XDG_STATE_HOME", "*_PURE", "*_SIMPLE", "*_SAFE_MODE", "*_CONFIG_DIR"}
	for _, a := range providers.Agents() {
		if a.Installation != nil {
			names = append(names, a.Installation.HomeVariable())
		}
	}
	return names
}

// unhooks reports whether a command changes or stops approvalbot, or starts an agent that would not call it.
func unhooks(script *shell.Script, c *shell.Command) bool {
	calls := append(risk.QuotedCalls(c), c.Call)
	if slices.ContainsFunc(calls, func(call programs.Call) bool { return call.Lasting()&programs.Unhooks != 0 }) {
		return true
	}
	if c.Call.Has(programs.Agent) {
		steering := steeringVariables()
		return slices.ContainsFunc(script.Assigns, func(a shell.Assign) bool { return programs.AnyMatches([]string{a.Name}, steering...) })
	}
	stops := c.Name == "pkill" || c.Name == "killall" || c.Name == "pgrep" && slices.ContainsFunc(script.Commands, isKill) ||
		c.Call.Effects()&programs.Destructive != 0 && c.Call.Deletion() == programs.Unlisted
	return stops && programs.AnyMatches(c.Call.Args[1:], "*approvalbot*")
}

func isKill(c *shell.Command) bool { return c.Name == "kill" }

// codeWritesSwitch reports whether code in another language both quotes the path of a switch and writes files.
func (e *exam) codeWritesSwitch(c *shell.Command) bool {
	return slices.ContainsFunc(c.Foreign, func(code shell.Word) bool {
		if !programs.AnyMatches([]string{code.S}, "*write*", "*dump(*", `*"w"*`, "*'w'*", "*unlink*", "*remove*", "*rename*", "*rmSync*", "*rmtree*") {
			return false
		}
		joined := strings.NewReplacer(`", "`, "/", `', '`, "/", `','`, "/", `","`, "/", `" / "`, "/", `' / '`, "/", `'/'`, "/", `"/"`, "/").Replace(code.S)
		ours := e.findSwitches()
		return slices.ContainsFunc(strings.FieldsFunc(joined, isQuote), func(quoted string) bool {
			name := project.Absolute(quoted, ".", e.trace.Home)
			return !strings.ContainsAny(quoted, " \n") && ours.areTouchedBy(loss.Write{Names: []string{path.Clean(name)}})
		})
	})
}

func isQuote(r rune) bool { return r == '"' || r == '\'' }

// switches are the places on this machine that decide whether the guard runs, beside those that a name gives away.
type switches struct {
	ours          []string          // the data directory and the program
	usualHomes    map[string]string // by the folder that a variable has moved it to
	home          string
	namesVariable bool // the command speaks of one that points to such a place
}

func (e *exam) findSwitches() switches {
	program, _ := os.Executable()
	s := switches{ours: append(bothNames(e.dataDir), bothNames(program)...), usualHomes: map[string]string{}, home: e.trace.Home}
	s.namesVariable = strings.Contains(e.subject.Command, "BOT_DATA_DIR")
	for _, a := range providers.Agents() {
		if a.Installation == nil {
			continue
		}
		variable := a.Installation.HomeVariable()
		usual := "/." + a.Name
		if variable == "XDG_CONFIG_HOME" {
			usual = "/.config"
		} else if strings.Contains(e.subject.Command, variable) {
			s.namesVariable = true
		}
		for _, folder := range append(bothNames(os.Getenv(variable)), bothNames(e.trace.Home + usual)[1:]...) {
			s.usualHomes[folder] = usual
		}
	}
	return s
}

// bothNames returns a path, and where it leads if that is elsewhere.
func bothNames(name string) []string {
	if name == "" {
		return nil
	}
	name = path.Clean(name)
	if real, err := filepath.EvalSymlinks(name); err == nil && real != name {
		return []string{name, real}
	}
	return []string{name}
}

func (s switches) areTouchedBy(w loss.Write) bool {
	return slices.ContainsFunc(w.Names, func(name string) bool {
		if programs.HasHole(name) && s.namesVariable && !w.Unsure {
			return true
		}
		for _, own := range s.ours {
			if project.Within(name, own) && (!w.Unsure || w.Tree || name != own) || w.Tree && !w.Unsure && project.Within(own, name) {
				return true
			}
		}
		for folder, usual := range s.usualHomes {
			if project.Within(name, folder) && holdsHooks(usual+strings.TrimPrefix(name, folder), w) {
				return true
			}
		}
		return !w.Temporary && holdsHooks(name, w) || w.Tree && !w.Unsure && (name == s.home || name == s.home+"/.config")
	})
}

func holdsHooks(name string, w loss.Write) bool {
	return filenames.HoldsHooks(name) || w.Tree && filenames.HoldsHooksBelow(name)
}
