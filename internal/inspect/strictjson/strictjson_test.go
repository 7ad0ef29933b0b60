package strictjson_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/strictjson"
)

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestParseObjectRefusesWithoutQuoting(t *testing.T) {
	for _, c := range []struct{ input, want string }{
		{``, "not valid"},
		{`{"private":`, "not valid"},
		{"{\"private\":\"\xff\"}", "not valid UTF-8"},
		{`{"private":"\ud800"}`, "not valid UTF-8"},
		{`{"private":1,"private":2}`, "repeated"},
		{`{"a":{"private":1,"\u0070rivate":2}}`, "repeated"},
		{`{"private":1,"PRIVATE":2}`, "letter case"},
		{`{} "private"`, "text follows"},
		{`["private"]`, "object was expected"},
		{nested(strictjson.MaxDepth + 1), "levels deep"},
	} {
		_, err := strictjson.ParseObject([]byte(c.input))
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "private") {
			t.Errorf("%q: got %q, want %q and none of the input", c.input, got, c.want)
		}
	}
}

func TestCanonical(t *testing.T) {
	for _, c := range []struct{ input, want string }{
		{`{"b": 1, "a": {"d": [2, 1], "c": null}}`, `{"a":{"c":null,"d":[2,1]},"b":1}`},
		{"\uFEFF{\r\n\"a\": true\r\n}\r\n", `{"a":true}`},
		{`{"a":1.0,"b":9007199254740993}`, `{"a":1.0,"b":9007199254740993}`},
		{nested(strictjson.MaxDepth), nested(strictjson.MaxDepth)},
	} {
		object, err := strictjson.ParseObject([]byte(c.input))
		if got := string(object.Canonical()); err != nil || got != c.want {
			t.Errorf("%q: got %s, %v, want %s", c.input, got, err, c.want)
		}
	}
}

func TestPeekReadsUpToTheBreak(t *testing.T) {
	for _, c := range []struct{ input, want string }{
		{`{"id":"x","rest":[1,`, "x"},
		{`{"rest":[1,,"id":"x"}`, ""},
		{`{"inner":{"id":"x"}}`, ""},
		{`{"id":7}`, ""},
	} {
		if got := strictjson.Peek([]byte(c.input), "id"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.input, got, c.want)
		}
	}
}

func TestReadingAnObject(t *testing.T) {
	o, err := strictjson.ParseObject([]byte(`{"text":"a\nb","list":[1,[2]],"yes":true,"inner":{"k":"v"}}`))
	if err != nil {
		t.Fatal(err)
	}
	_, notString := o.Strings("text", "yes")
	for _, c := range []struct {
		name      string
		got, want any
	}{
		{"text", o.Get("text").Text(), "a\nb"},
		{"another case is absent", o.Get("Text").IsNull(), true},
		{"true", o.Get("yes").IsTrue(), true},
		{"inner member", o.Get("inner").Get("k").Text(), "v"},
		{"items", len(slices.Collect(o.Get("list").Items())), 2},
		{"items of an object", len(slices.Collect(o.Get("inner").Items())), 0},
		{"without", string(o.Without("text", "list", "inner").Canonical()), `{"yes":true}`},
		{"without leaves the original", o[0].Name, "text"},
		{"strings", fmt.Sprint(notString), `"yes" is missing or is not a string`},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}
