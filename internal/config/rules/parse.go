package rules

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"approvalbot/internal/config/tables"
	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/shell"
)

const maxRules = 1000

// Parse reads a file's content. An error starts with its line.
func Parse(data []byte) (rules []Rule, err error) {
	found, err := tables.Scan(data, "[[rule]]")
	if err != nil {
		return nil, err
	}
	patterns := 0
	for _, t := range found {
		rule, err := readRule(t)
		if err != nil {
			return nil, err
		}
		patterns += len(rule.Commands) + len(rule.Tools) + len(rule.Paths)
		if patterns > maxRules {
			return nil, t.Heading.Errorf("this passes the limit of 1,000 rules; join some with *")
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func readRule(t tables.Table) (Rule, error) {
	if err := t.CheckRepeats("keep one, or start another [[rule]]"); err != nil {
		return Rule{}, err
	}
	rule := Rule{Line: t.Heading.Line}
	for _, e := range t.Entries {
		if err := rule.set(e); err != nil {
			return Rule{}, err
		}
	}
	subjects := min(len(rule.Commands), 1) + min(len(rule.Tools), 1) + min(len(rule.Paths), 1)
	switch {
	case subjects == 0:
		return Rule{}, t.Heading.Errorf("this rule matches nothing; give it a command, a tool or a path")
	case subjects > 1:
		return Rule{}, t.Heading.Errorf("this rule has more than one of command, tool and path; give each its own [[rule]]")
	case rule.Then == "":
		return Rule{}, t.Heading.Errorf(`this rule does not say what happens; add then = "ask", "deny" or "pass"`)
	}
	return rule, nil
}

func (r *Rule) set(e tables.Entry) (err error) {
	key := e.Key.Folded()
	for _, value := range e.Values {
		if key != "reason" && (value.Text == "" || glyph.AnyHidden(value.Text) || strings.ContainsFunc(value.Text, isOddBlank)) {
			return value.Errorf("%s is empty or holds a hidden character; type it again", e.Key)
		}
	}
	switch key {
	case "command":
		r.Commands, err = tables.Each(e, commandPattern)
	case "tool":
		r.Tools, err = tables.Each(e, toolPattern)
	case "path":
		r.Paths, err = tables.Each(e, pathPattern)
	case "then":
		r.Then = ruling.Verdict(e.Values[0].Folded())
		if len(e.Values) > 1 || !slices.Contains([]ruling.Verdict{ruling.Ask, ruling.Deny, ruling.Pass}, r.Then) {
			err = e.Key.Errorf(`%s is not what a rule can do; write "ask", "deny" or "pass"`, e.Values[0])
		}
	case "reason":
		r.Reason = strings.Join(strings.Fields(e.Values[0].Text), " ")
		if len(e.Values) > 1 || len(r.Reason) > ruling.MaxReason {
			err = e.Key.Errorf("the reason is a list, or longer than %d bytes; give one short text", ruling.MaxReason)
		}
	default:
		err = e.Key.Errorf("%s is not a key of a rule; use one of: command, tool, path, then, reason", e.Key)
	}
	return err
}

func isOddBlank(r rune) bool { return unicode.IsSpace(r) && r != ' ' && r != '\t' }

// commandPattern refuses what could match no part, since its rule would quietly never apply.
func commandPattern(w tables.Word) (words []string, err error) {
	script, err := shell.Read(w.Text)
	isOnePart := err == nil && len(script.Commands) > 0 && script.Segments == 1 && len(script.Assigns)+len(script.Files)+len(script.Unparsed) == 0
	if isOnePart {
		for _, word := range script.Commands[0].Typed {
			words = append(words, word.S)
		}
	}
	if len(words) == 0 || slices.ContainsFunc(words, programs.HasHole) || strings.HasPrefix(words[0], "^") {
		return nil, w.Errorf(`%s is not one program with its words; leave out |, &&, >, ^, ( ) and variables, as in "git push main"`, w)
	}
	return words, nil
}

func toolPattern(w tables.Word) (string, error) {
	if strings.ContainsAny(w.Text, ` ,|()[]^$\`) || strings.Contains(w.Text, ".*") {
		return "", w.Errorf(`%s is not a tool's name; give each its own quotes, with * for any text, as in ["WebFetch", "mcp__linear__*"]`, w)
	}
	return w.Folded(), nil
}

func pathPattern(w tables.Word) (string, error) {
	_, err := path.Match(w.Text, "")
	climbs := slices.Contains(strings.Split(w.Text, "/"), "..")
	if err != nil || climbs || strings.ContainsAny(w.Text, `\{,|$`) || strings.ContainsAny(w.Text[:1], "!^") {
		return "", w.Errorf(`%s is not a path's pattern; give each its own quotes, with / between folders and * or ** for any name, as in "migrations/**"`, w)
	}
	return w.Text, nil
}
