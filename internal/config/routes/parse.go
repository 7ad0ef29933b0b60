package routes

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const ruleKeys = "hosts, directories, providers, risk, approvers, approvals, chat, topic"

// generalTopic is the number that a link gives a forum's first topic. A message reaches it by naming none.
const generalTopic = 1

// maxApprovals keeps everyone who allowed within one row of the ledger.
const maxApprovals = 20

// Parse reads a file's content. An error starts with its line.
func Parse(data []byte, choices Choices) (File, error) {
	doc, err := scan(data)
	if err != nil {
		return File{}, err
	}
	people, err := readPeople(doc.people)
	if err != nil {
		return File{}, err
	}
	file := File{People: people}
	r := ruleReader{Choices: choices, people: people, ids: map[string]int64{}}
	for _, person := range people {
		r.ids[strings.ToLower(person.Name)] = person.ID
	}
	for _, t := range doc.routes {
		rule, err := r.read(t)
		if err != nil {
			return File{}, err
		}
		file.Rules = append(file.Rules, rule)
	}
	return file, nil
}

func readPeople(t *table) (people []Person, err error) {
	if err := t.checkRepeats(); err != nil {
		return nil, err
	}
	for _, e := range t.entries {
		if slices.Contains(strings.Split(ruleKeys, ", "), e.key.folded()) {
			return nil, e.key.errorf("%s is a key of a route, but stands under [people]; put [[route]] above it", e.key)
		}
		if !strings.ContainsFunc(e.key.text, unicode.IsLetter) || strings.ContainsFunc(e.key.text, unicode.IsControl) {
			return nil, e.key.errorf("%s is not a name; write the name first, as in lead = 111111", e.key)
		}
		id, err := e.number(1, math.MaxInt64, "a numeric user id, such as 111111")
		if err != nil {
			return nil, err
		}
		people = append(people, Person{Name: e.key.text, ID: id})
	}
	return people, nil
}

func (t *table) checkRepeats() error {
	first := map[string]int{}
	for _, e := range t.entries {
		if line, repeated := first[e.key.folded()]; repeated {
			return e.key.errorf("%s is already set on line %d; keep one, or start another [[route]]", e.key, line)
		}
		first[e.key.folded()] = e.key.line
	}
	return nil
}

// number reads a whole number other than zero, with or without quotes.
func (e entry) number(least, most int64, what string) (int64, error) {
	n, err := strconv.ParseInt(strings.ReplaceAll(e.values[0].text, "_", ""), 10, 64)
	if err != nil || len(e.values) > 1 || n == 0 || n < least || n > most {
		return 0, e.key.errorf("%s has a value that does not fit; give %s", e.key, what)
	}
	return n, nil
}

func (e entry) count(most int64, what string) (int, error) {
	n, err := e.number(1, most, what)
	return int(n), err
}

// each reads every value of an entry.
func each[T any](e entry, read func(word) (T, error)) (all []T, err error) {
	for _, value := range e.values {
		one, err := read(value)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

type ruleReader struct {
	Choices
	people []Person
	ids    map[string]int64 // by name, in lower case
}

func (r ruleReader) read(t *table) (Rule, error) {
	if err := t.checkRepeats(); err != nil {
		return Rule{}, err
	}
	rule := Rule{Line: t.line}
	for _, e := range t.entries {
		if err := r.set(&rule, e); err != nil {
			return Rule{}, err
		}
	}
	heading := word{line: t.line}
	if rule.Topic != 0 && rule.Chat == 0 {
		return Rule{}, heading.errorf("this route has a topic but no chat; add the chat that /id gives in that topic")
	}
	if rule.Approvers == nil && rule.Approvals == 0 && rule.Chat == 0 {
		return Rule{}, heading.errorf("this route changes nothing; give it approvers, approvals or a chat")
	}
	if rule.Topic == generalTopic {
		rule.Topic = 0
	}
	return rule, nil
}

func (r ruleReader) set(rule *Rule, e entry) (err error) {
	switch e.key.folded() {
	case "hosts":
		rule.Hosts, err = each(e, hostPattern)
	case "directories":
		rule.Directories, err = each(e, directoryPattern)
	case "providers":
		rule.Providers, err = each(e, oneOf("provider", r.Providers))
	case "risk":
		rule.Risk, err = each(e, oneOf("risk hint", r.Hints))
	case "approvers":
		rule.Approvers, err = each(e, r.approver)
	case "approvals":
		rule.Approvals, err = e.count(maxApprovals, fmt.Sprint("how many must allow, from 1 to ", maxApprovals))
	case "chat":
		rule.Chat, err = e.number(math.MinInt64, math.MaxInt64, "the chat's number, which /id shows")
	case "topic":
		rule.Topic, err = e.count(math.MaxInt32, "the topic's number, which /id shows")
	default:
		err = e.key.errorf("%s is not a key of a route; use one of: %s", e.key, ruleKeys)
	}
	return err
}

func oneOf(kind string, choices []string) func(word) (string, error) {
	return func(w word) (string, error) {
		if !slices.Contains(choices, w.folded()) {
			return "", w.errorf("%s is not a %s; use one of: %s", w, kind, strings.Join(choices, ", "))
		}
		return w.folded(), nil
	}
}

// approver reads a name from [people], or a user id.
func (r ruleReader) approver(w word) (int64, error) {
	if id, named := r.ids[w.folded()]; named {
		return id, nil
	}
	if id, err := strconv.ParseInt(w.text, 10, 64); err == nil && id > 0 {
		return id, nil
	}
	if len(r.people) == 0 {
		return 0, w.errorf("%s is not in [people], which names nobody; add a line there, as in lead = 111111", w)
	}
	var names []string
	for _, person := range r.people {
		names = append(names, person.Name)
	}
	return 0, w.errorf("%s is not in [people]; add it there, or use one of: %s", w, strings.Join(names, ", "))
}

// hostPattern refuses what could match no host, since its rule would quietly never apply.
func hostPattern(w word) (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-+:*?[]^"
	if err := refuseRegexp(w); err != nil {
		return "", err
	}
	pattern := strings.TrimSuffix(w.folded(), ".")
	if pattern == "" || strings.Trim(pattern, allowed) != "" || !isPattern(pattern) {
		return "", w.errorf(`%s is not a host's name or pattern; give each its own quotes and no user, as in ["db", "prod-*"]`, w)
	}
	return pattern, nil
}

func directoryPattern(w word) ([]string, error) {
	if err := refuseRegexp(w); err != nil {
		return nil, err
	}
	if !path.IsAbs(w.text) {
		return nil, w.errorf(`%s is not a full path, and machines' homes differ; start it with /, as in "/home/*/shop"`, w)
	}
	folders := Folders(strings.TrimSuffix(w.text, "/**"))
	for _, folder := range folders {
		if strings.Contains(folder, "**") || !isPattern(folder) {
			return nil, w.errorf("%s is not a pattern; close each [, and write one * for each folder", w)
		}
	}
	return folders, nil
}

// Folders splits a full path into its names, in lower case: on macOS, Shop and shop are one folder.
func Folders(directory string) []string {
	return strings.FieldsFunc(path.Clean("/"+strings.ToLower(directory)), func(r rune) bool { return r == '/' })
}

func isPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err == nil
}
