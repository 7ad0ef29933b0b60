package routes

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"approvalbot/internal/config/tables"
)

const ruleKeys = "hosts, directories, providers, risk, approvers, approvals, chat, topic"

const repeatFix = "keep one, or start another [[route]]"

// generalTopic is the number that a link gives a forum's first topic. A message reaches it by naming none.
const generalTopic = 1

// maxApprovals keeps everyone who allowed within one row of the ledger.
const maxApprovals = 20

// A document is the file's tables.
type document struct {
	people tables.Table
	routes []tables.Table
}

func scan(data []byte) (doc document, err error) {
	found, err := tables.Scan(data, "[people]", "[[route]]")
	for _, t := range found {
		if t.Heading.Text == "[people]" {
			doc.people.Entries = append(doc.people.Entries, t.Entries...)
		} else {
			doc.routes = append(doc.routes, t)
		}
	}
	return doc, err
}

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

func readPeople(t tables.Table) (people []Person, err error) {
	if err := t.CheckRepeats(repeatFix); err != nil {
		return nil, err
	}
	for _, e := range t.Entries {
		if slices.Contains(strings.Split(ruleKeys, ", "), e.Key.Folded()) {
			return nil, e.Key.Errorf("%s is a key of a route, but stands under [people]; put [[route]] above it", e.Key)
		}
		if !strings.ContainsFunc(e.Key.Text, unicode.IsLetter) || strings.ContainsFunc(e.Key.Text, unicode.IsControl) {
			return nil, e.Key.Errorf("%s is not a name; write the name first, as in lead = 111111", e.Key)
		}
		id, err := number(e, 1, math.MaxInt64, "a numeric user id, such as 111111")
		if err != nil {
			return nil, err
		}
		people = append(people, Person{Name: e.Key.Text, ID: id})
	}
	return people, nil
}

// number reads a whole number other than zero, with or without quotes.
func number(e tables.Entry, least, most int64, what string) (int64, error) {
	n, err := strconv.ParseInt(strings.ReplaceAll(e.Values[0].Text, "_", ""), 10, 64)
	if err != nil || len(e.Values) > 1 || n == 0 || n < least || n > most {
		return 0, e.Key.Errorf("%s has a value that does not fit; give %s", e.Key, what)
	}
	return n, nil
}

func count(e tables.Entry, most int64, what string) (int, error) {
	n, err := number(e, 1, most, what)
	return int(n), err
}

type ruleReader struct {
	Choices
	people []Person
	ids    map[string]int64 // by name, in lower case
}

func (r ruleReader) read(t tables.Table) (Rule, error) {
	if err := t.CheckRepeats(repeatFix); err != nil {
		return Rule{}, err
	}
	rule := Rule{Line: t.Heading.Line}
	for _, e := range t.Entries {
		if err := r.set(&rule, e); err != nil {
			return Rule{}, err
		}
	}
	heading := t.Heading
	if rule.Topic != 0 && rule.Chat == 0 {
		return Rule{}, heading.Errorf("this route has a topic but no chat; add the chat that /id gives in that topic")
	}
	if rule.Approvers == nil && rule.Approvals == 0 && rule.Chat == 0 {
		return Rule{}, heading.Errorf("this route changes nothing; give it approvers, approvals or a chat")
	}
	if rule.Topic == generalTopic {
		rule.Topic = 0
	}
	return rule, nil
}

func (r ruleReader) set(rule *Rule, e tables.Entry) (err error) {
	switch e.Key.Folded() {
	case "hosts":
		rule.Hosts, err = tables.Each(e, hostPattern)
	case "directories":
		rule.Directories, err = tables.Each(e, directoryPattern)
	case "providers":
		rule.Providers, err = tables.Each(e, oneOf("provider", r.Providers))
	case "risk":
		rule.Risk, err = tables.Each(e, oneOf("risk hint", r.Hints))
	case "approvers":
		rule.Approvers, err = tables.Each(e, r.approver)
	case "approvals":
		rule.Approvals, err = count(e, maxApprovals, fmt.Sprint("how many must allow, from 1 to ", maxApprovals))
	case "chat":
		rule.Chat, err = number(e, math.MinInt64, math.MaxInt64, "the chat's number, which /id shows")
	case "topic":
		rule.Topic, err = count(e, math.MaxInt32, "the topic's number, which /id shows")
	default:
		err = e.Key.Errorf("%s is not a key of a route; use one of: %s", e.Key, ruleKeys)
	}
	return err
}

func oneOf(kind string, choices []string) func(tables.Word) (string, error) {
	return func(w tables.Word) (string, error) {
		if !slices.Contains(choices, w.Folded()) {
			return "", w.Errorf("%s is not a %s; use one of: %s", w, kind, strings.Join(choices, ", "))
		}
		return w.Folded(), nil
	}
}

// approver reads a name from [people], or a user id.
func (r ruleReader) approver(w tables.Word) (int64, error) {
	if id, named := r.ids[w.Folded()]; named {
		return id, nil
	}
	if id, err := strconv.ParseInt(w.Text, 10, 64); err == nil && id > 0 {
		return id, nil
	}
	if len(r.people) == 0 {
		return 0, w.Errorf("%s is not in [people], which names nobody; add a line there, as in lead = 111111", w)
	}
	var names []string
	for _, person := range r.people {
		names = append(names, person.Name)
	}
	return 0, w.Errorf("%s is not in [people]; add it there, or use one of: %s", w, strings.Join(names, ", "))
}

// hostPattern refuses what could match no host, since its rule would quietly never apply.
func hostPattern(w tables.Word) (string, error) {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-+:*?[]^"
	if err := refuseRegexp(w); err != nil {
		return "", err
	}
	pattern := strings.TrimSuffix(w.Folded(), ".")
	if pattern == "" || strings.Trim(pattern, allowed) != "" || !isPattern(pattern) {
		return "", w.Errorf(`%s is not a host's name or pattern; give each its own quotes and no user, as in ["db", "prod-*"]`, w)
	}
	return pattern, nil
}

func directoryPattern(w tables.Word) ([]string, error) {
	if err := refuseRegexp(w); err != nil {
		return nil, err
	}
	if !path.IsAbs(w.Text) {
		return nil, w.Errorf(`%s is not a full path, and machines' homes differ; start it with /, as in "/home/*/shop"`, w)
	}
	folders := Folders(strings.TrimSuffix(w.Text, "/**"))
	for _, folder := range folders {
		if strings.Contains(folder, "**") || !isPattern(folder) {
			return nil, w.Errorf("%s is not a pattern; close each [, and write one * for each folder", w)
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
