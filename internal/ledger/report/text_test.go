package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{
		"allow-once":                        "allow-once",
		"mcp:a.b_c":                         "mcp:a.b_c",
		"":                                  "",
		"-rf":                               "",
		"two words":                         "",
		"a\x1b[0m":                          "",
		strings.Repeat("x", maxLabel+1):     "",
		"sha256:" + strings.Repeat("a", 64): "other",
	} {
		if got := Label(text); got != want {
			t.Errorf("Label(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWaitOnALimitCountsInTheLongerBar(t *testing.T) {
	var waits Times
	waits.add([]int64{600_000, 5000, 4999, 5000, 119_999})
	waits.finish()
	const want = "[{under 5s 1} {5s to 30s 2} {30s to 2m 1} {2m to 10m 0} {10m or more 1}]"
	if got := fmt.Sprint(waits.histogram()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyWholeObjectsAreRows(t *testing.T) {
	for line, want := range map[string]bool{
		`{"event":"asked"}`: true,
		`{"event":"é\n"}`:   true,
		`{"event":"\q"}`:    false,
		"{\"a\":\"\xff\"}":  false,
		`{"event":"ask`:     false,
		`[{}]`:              false,
		`null`:              false,
	} {
		if got := new(parser).object([]byte(line)) != nil; got != want {
			t.Errorf("%q is a row: got %v, want %v", line, got, want)
		}
	}
}
