package codex

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"approvalbot/internal/config"
	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

const sandboxKey = "sandbox_mode"

// A modeProblem keeps Codex from asking, until a key has a value in a file.
type modeProblem struct {
	cause            string
	key, value, path string
}

func (p modeProblem) setting() string { return fmt.Sprintf("%s = %q", p.key, p.value) }

// modeProblems returns the gravest first. It minds the reviewer only if we attach, since a hook comes before it.
func (all layers) modeProblems(attaching bool) (problems []modeProblem) {
	policy := all.deciding(func(l layer) bool { return l.policy != "" })
	if policy.policy == "never" {
		problems = append(problems, modeProblem{"Codex never asks", "approval_policy", "on-request", policy.path})
	}
	sandbox := all.deciding(func(l layer) bool { return l.Sandbox != "" })
	if sandbox.Sandbox == "danger-full-access" {
		problems = append(problems, modeProblem{"Codex rarely asks while it has full access", sandboxKey, "workspace-write", sandbox.path})
	}
	review := all.deciding(func(l layer) bool { return l.Reviewer != "" })
	if attaching && review.Reviewer != "user" {
		cause := "Codex's shared daemon sends no card, since a model reviews in your place"
		if review.Reviewer == "" {
			cause = "Codex's reviewer can default to auto_review, and then no card comes from its shared daemon"
		}
		problems = append(problems, modeProblem{cause, "approvals_reviewer", "user", review.path})
	}
	return problems
}

func checkMode(settings layers, attaching bool) agent.Finding {
	problems := settings.modeProblems(attaching)
	if len(problems) == 0 {
		return agent.Mode.Finds(agent.OK, "its settings let it ask")
	}
	p := problems[0]
	return agent.Mode.Finds(agent.Warn, p.cause+"; set "+p.setting()+" in "+p.path)
}

// ModeFixes leaves the sandbox to the user: approvalbot never changes one.
func (in installation) ModeFixes(settings config.Settings) (fixes []agent.ModeFix) {
	user := readLayer(in.Home(settings))
	var editable []modeProblem
	for _, p := range (layers{user}).modeProblems(settings.CodexAttach) {
		if p.key == sandboxKey {
			fixes = append(fixes, describe(p))
		} else {
			editable = append(editable, p)
		}
	}
	if len(editable) == 0 {
		return fixes
	}
	fix := describe(editable...)
	fix.Change = mend(user.path, editable)
	return append(fixes, fix)
}

// describe puts the problems of one file in words.
func describe(problems ...modeProblem) agent.ModeFix {
	var causes, settings []string
	for _, p := range problems {
		causes = append(causes, p.cause)
		settings = append(settings, p.setting())
	}
	return agent.ModeFix{
		Problem: strings.Join(causes, ". "),
		Remedy:  "Set " + strings.Join(settings, " and ") + " in " + problems[0].path,
	}
}

// mend returns the change that ends the problems of a file, or nil if the result would not be valid.
func mend(path string, problems []modeProblem) *agent.Change {
	before, err := userfile.Read(path)
	if err != nil {
		return nil
	}
	text := bom.Trim(before)
	bom := before[:len(before)-len(text)]
	for _, p := range problems {
		text = p.setIn(text)
	}
	var syntaxOnly struct{}
	if toml.Unmarshal(text, &syntaxOnly) != nil {
		return nil
	}
	return &agent.Change{Path: path, Before: before, After: slices.Concat(bom, text), Backup: userfile.BackupOf(path, "mode")}
}

// setIn gives the key its value at the top level of a TOML text, and keeps every other byte.
func (p modeProblem) setIn(text []byte) []byte {
	if old, found := topLevelString(text, p.key); found {
		return slices.Concat(text[:old.Offset], fmt.Appendf(nil, "%q", p.value), text[old.Offset+old.Length:])
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	start := 0
	if bytes.HasPrefix(text, []byte("#:schema")) { // editors look for it on the first line
		start = bytes.IndexByte(text, '\n') + 1
	}
	return slices.Concat(text[:start], []byte(p.setting()+newline), text[start:])
}

// topLevelString returns where the string of a key stands, with its quotes, before the first table.
func topLevelString(text []byte, key string) (where unstable.Range, found bool) {
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue {
		pair := parser.Expression()
		parts := pair.Key()
		parts.Next()
		if string(parts.Node().Data) == key && parts.IsLast() && pair.Value().Kind == unstable.String {
			return pair.Value().Raw, true
		}
	}
	return unstable.Range{}, false
}
