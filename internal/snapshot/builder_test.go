package snapshot_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

func build(t *testing.T, fill func(*action.Action)) snapshot.Snapshot {
	t.Helper()
	return buildIn(t, project.Context{}, fill)
}

func buildIn(t *testing.T, found project.Context, fill func(*action.Action)) snapshot.Snapshot {
	t.Helper()
	a := action.New(action.Source{Provider: action.Provider{Name: "test"}}, action.Other, shop)
	fill(a)
	s, err := snapshot.Of(a, project.Known(found), snapshot.Show{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func masked(t snapshot.Text) string {
	text := t.Raw
	for _, m := range slices.Backward(t.Masks) {
		text = text[:m.Start] + "***" + text[m.End:]
	}
	return text
}

// outline returns a target on one line, with a > for each level of depth.
func outline(s snapshot.Snapshot) string {
	var entries []string
	for _, e := range s.Target {
		entries = append(entries, strings.Repeat(">", e.Depth)+e.Label.Raw+"="+masked(e.Value))
	}
	return strings.Join(entries, " ")
}

func TestArguments(t *testing.T) {
	for _, c := range []struct{ input, want string }{
		{`{"a":1,"b":{"c":[true,""]},"d":{}}`, `a=1 b= >c= >>-=true >>-="" d={}`},
		{`{"a: b":"c"}`, `"a: b"=c`},
		{`{"path":"a","content":"x\ny"}`, `path=a content=left out, 3 bytes in 2 lines`},
		{`{"content":"no file"}`, `content=no file`},
		{`{"env":{"A":"b"}}`, `env= >-=A (value left out)`},
		{`{"path":"a","edits":[{"oldText":"x","newText":"y"}]}`, `path=a edits= >-= >>oldText=left out, 1 byte in 1 line >>newText=left out, 1 byte in 1 line`},
		{`{"file_path":"a","new_string":"x","replace_all":true}`, `file_path=a new_string=left out, 1 byte in 1 line replace_all=true`},
		{`{"target_file":"a","file_text":"x","body":["y"]}`, `target_file=a file_text=left out, 1 byte in 1 line body=left out, 5 bytes in 1 line`},
		{`{"a":{"path":"a"},"b":{"text":"x"}}`, `a= >path=a b= >text=x`},
		{`{"method":"POST","path":"a","body":"x"}`, `method=POST path=a body=x`},
		{`{"path":"a","code":"x","source":"y"}`, `path=a code=x source=y`},
		{`{"environment":"Production (EU)"}`, `environment=Production (EU)`},
		{`{"environment":["Production"]}`, `environment= >-=Production`},
		{`{"environment":"Quince47Harbor"}`, `environment=***`},
		{`{"env":["A=b"]}`, `env=left out`},
		{`{"env":"staging"}`, `env=staging`},
		{`{"headers":"A: b"}`, `headers=left out`},
		{`{"password":"word"}`, `password=***`},
		{`{"name":"API_KEY","value":"word"}`, `name=API_KEY value=***`},
		{`{"command":"mysql","args":["-pword"]}`, `command=mysql args= >-=-p***`},
		{`{"url":"https://bücher.example/a"}`, `Host in ASCII=xn--bcher-kva.example url=https://bücher.example/a`},
		{`{"password":"https://a/x://bücher.example"}`, `password=https://a/***`},
	} {
		members, err := strictjson.ParseObject([]byte(c.input))
		if err != nil {
			t.Fatal(err)
		}
		got := outline(build(t, func(b *action.Action) { b.Arguments(members) }))
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.input, got, c.want)
		}
	}
}

func TestPastABoundNothingIsAllowable(t *testing.T) {
	for _, c := range []struct {
		name  string
		limit int
		fill  func(b *action.Action, n int)
	}{
		{"target", snapshot.MaxTarget, func(b *action.Action, n int) { b.Prose("", strings.Repeat("a", n)) }},
		{"label", snapshot.MaxField, func(b *action.Action, n int) { b.Line(strings.Repeat("é", n), "") }},
		{"id", snapshot.MaxField, func(b *action.Action, n int) { b.Bound(strings.Repeat("é", n)) }},
		{"paths", snapshot.MaxPaths, func(b *action.Action, n int) {
			for range n {
				b.Path("Read", "a")
			}
		}},
	} {
		for _, n := range []int{c.limit, c.limit + 1} {
			s := build(t, func(b *action.Action) { c.fill(b, n) })
			if got, want := s.Allowable(), n == c.limit; got != want {
				t.Errorf("%s of %d: allowable: got %v, want %v", c.name, n, got, want)
			}
		}
	}
}

func TestABoundSplitsNoSecretAndDropsNoHint(t *testing.T) {
	padding := strings.Repeat("-", snapshot.MaxTarget-len(" password=hun"))
	s := build(t, func(b *action.Action) { b.Prose("", padding+" password=hunter2 \u200b") })
	if got, want := strings.TrimPrefix(masked(s.Target[0].Value), padding), " password=***"; got != want {
		t.Errorf("the end: got %q, want %q", got, want)
	}
	if !s.Hints.Has(risk.HiddenCharacters) {
		t.Errorf("hints: got %v, want hidden-characters", s.Hints.Labels())
	}
}

func TestChange(t *testing.T) {
	for _, c := range []struct {
		change       action.Change
		target, diff string
	}{
		{
			change: action.Change{Operation: action.Add, Path: "a", Hunks: action.Hunks("", "token=abc")},
			target: "Add=a >=+1 -0 lines, 10 bytes of new text",
			diff:   "--- /dev/null\n+++ a\n@@ -0,0 +1,1 @@\n+token=***",
		},
		{
			change: action.Change{Operation: action.Update, Path: "a", MoveTo: "b", Hunks: action.Hunks("x\ny", "x\nz")},
			target: "Update=a >Move to=b >=+1 -1 lines, 2 bytes of new text",
			diff:   "--- a\n+++ b\n@@ -1,2 +1,2 @@\n x\n-y\n+z",
		},
		{
			change: action.Change{Operation: action.Delete, Path: "a"},
			target: "Delete=a",
		},
	} {
		s := build(t, func(b *action.Action) { b.Add(c.change) })
		if got := outline(s); got != c.target {
			t.Errorf("target: got %q, want %q", got, c.target)
		}
		diff, _ := s.Diff()
		if got := masked(diff); got != c.diff {
			t.Errorf("diff: got %q, want %q", got, c.diff)
		}
	}
}
