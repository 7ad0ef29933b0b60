package snapshot

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/strictjson"
)

// arguments adds every member of an object whose meaning is not known. Only a
// file's body and the values of an environment or of headers are left out.
func (b *builder) arguments(members strictjson.Object) {
	outer := b.aboutFile
	b.aboutFile = (outer || slices.ContainsFunc(members, isPathMember)) && !isHTTPRequest(members)
	defer func() { b.aboutFile = outer }()
	pairName := members.Get("name").Text() + members.Get("key").Text() // as in {"name":"API_KEY","value":…}
	for _, m := range members {
		name := strings.ToLower(m.Name)
		label := m.Name
		if label == "" || strings.ContainsAny(label, ": │") {
			label = `"` + label + `"`
		}
		switch {
		case b.aboutFile && isBody(m):
			b.note(action.BodyOmitted)
			b.line(label, "left out, "+size(cmp.Or(m.Value.Text(), strings.Trim(string(m.Value.Raw()), `"`))))
		case (name == "env" || name == "environment") && isLabel(m.Value):
			b.environment(label, m)
		case name == "env" || name == "environment":
			b.omit(label, m.Value, action.EnvironmentOmitted)
		case name == "headers" && !m.Value.IsNull():
			b.omit(label, m.Value, action.HeadersOmitted)
		case name == "args" && m.Value.IsArray() && members.Get("command").IsString():
			b.group(label, func() { b.items(members.Get("command").Text(), m.Name, m.Value) })
		case name == "value" && pairName != "":
			b.value(label, pairName, m.Value)
		default:
			b.value(label, m.Name, m.Value)
		}
	}
}

// isLabel is true of a value such as "Production", or a list of them, which names an environment and does not set one.
func isLabel(v strictjson.Value) bool {
	for item := range v.Items() {
		if !item.IsString() || !isLabel(item) || secrets.Generated(item.Text()) {
			return false
		}
	}
	return !v.IsObject() && !strings.ContainsAny(v.Text(), "={\n") && !strings.Contains(v.Text(), ": ")
}

// environment shows the name of an environment, unless it looks like a password.
func (b *builder) environment(label string, m strictjson.Member) {
	text := m.Value.Text()
	if secrets.Generated(text) && text != strings.ToLower(text) {
		b.value(label, "secret", m.Value)
		return
	}
	b.value(label, m.Name, m.Value)
}

func isPathMember(m strictjson.Member) bool {
	name := strings.ToLower(m.Name)
	namesFile := action.NamesPath(name) || programs.AnyMatches([]string{name}, "*file", "*file_name", "*filename")
	return m.Value.IsString() && namesFile || strings.HasPrefix(m.Value.Text(), "file://")
}

// isHTTPRequest is true where a path is a route, and a body says what the call does.
func isHTTPRequest(members strictjson.Object) bool {
	return slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE", "GET"}, strings.ToUpper(members.Get("method").Text()))
}

// isBody reports whether a member beside a path holds a file's text: the whole, or the old or new side of an edit.
func isBody(m strictjson.Member) bool {
	name := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(m.Name))
	holdsText := m.Value.IsString() || m.Value.IsArray() || m.Value.IsObject()
	side := sideOfEdit().FindString(name)
	switch name[len(side):] {
	case "content", "contents", "text", "body", "data", "base64", "contentbase64", "patch", "diff", "codeedit":
		return holdsText
	case "", "string", "str", "source", "code", "line", "lines", "value", "with":
		return holdsText && side != "" && name != "file"
	}
	return false
}

var sideOfEdit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(old|new|file|cell|insert|append|original|updated|modified|search|find|replacement|replace)`)
})

func (b *builder) omit(label string, v strictjson.Value, note action.Notes) {
	b.note(note)
	members := v.Members()
	if len(members) == 0 {
		b.line(label, "left out")
		return
	}
	b.group(label, func() {
		for _, m := range members {
			b.line("-", m.Name+" (value left out)")
		}
	})
}

func (b *builder) group(label string, fill func()) {
	b.line(label, "")
	b.depth++
	fill()
	b.depth--
}

func (b *builder) value(label, name string, v strictjson.Value) {
	switch {
	case v.IsString():
		b.text(label, name, v.Text())
	case v.IsObject() && len(v.Raw()) > 2:
		outer := b.parent
		b.parent = name
		b.group(label, func() { b.arguments(v.Members()) })
		b.parent = outer
	case v.IsArray() && len(v.Raw()) > 2:
		b.group(label, func() { b.items("", name, v) })
	default:
		b.add(label, string(v.Raw()), false, func(text string) mask.Masks {
			if v.IsObject() || v.IsArray() {
				return mask.Masks{}
			}
			return mask.Data(name, text)
		})
	}
}

// items adds the elements of an array, which may be an argument vector, or
// the arguments of program.
func (b *builder) items(program, name string, v strictjson.Value) {
	var args []string
	if program != "" {
		args = append(args, program)
	}
	i := len(args)
	for item := range v.Items() {
		if b.used > MaxTarget || len(args) > MaxTarget/2 {
			break
		}
		text := item.Text()
		args = append(args, text[:min(len(text), mask.Window)])
	}
	found := map[int][]secrets.Span{}
	for _, s := range secrets.InArgs(args) {
		found[s.Arg] = append(found[s.Arg], s.Span)
	}
	inShell := slices.ContainsFunc(args, programs.IsShell)
	for item := range v.Items() {
		code := followsCodeOption(args, i) && item.IsString()
		spans := found[i]
		switch {
		case code && inShell:
			b.command("-", item.Text())
		case code && len(spans) == 0:
			b.add("-", item.Text(), true, mask.Foreign)
		case len(spans) > 0:
			b.add("-", item.Text(), true, func(text string) mask.Masks {
				return mask.Of(text, secrets.Merge(append(spans, data(text).Spans...)))
			})
		default:
			b.value("-", name, item)
		}
		i++
	}
}

func followsCodeOption(args []string, i int) bool {
	if i == 0 || i >= len(args) {
		return false
	}
	return args[i-1] == "-c" || args[i-1] == "-lc"
}

// text adds a string in the way that its name suggests.
func (b *builder) text(label, name, text string) {
	lower := strings.ToLower(name)
	switch {
	case text == "":
		b.line(label, `""`)
	case lower == "command", lower == "cmd":
		b.command(label, text)
	case lower == "code", lower == "script", lower == "expression", lower == "function":
		b.add(label, text, true, mask.Foreign)
	case action.NamesPath(name) && !strings.Contains(text, "?") && !strings.Contains(text, "://"):
		b.path(label, text)
	case lower == "url":
		b.address(label, text)
	default:
		isQuery := lower == "sql" || lower == "query" || lower == "statement"
		if isQuery && programs.Erases(text) {
			b.hint(risk.Destructive)
		}
		qualified := b.parent + "." + name // as in {"secrets":{"DB":…}}
		if _, ok := secrets.Named(qualified, text); ok && b.parent != "" {
			name = qualified
		}
		b.add(label, text, true, func(text string) mask.Masks { return mask.Data(name, text) })
	}
}

func size(body string) string {
	return Count(len(body), "byte") + " in " + Count(action.Lines(body), "line")
}

// Count writes a number with its noun, such as "2 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
