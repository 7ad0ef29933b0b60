package shell_test

import "testing"

func TestEmptied(t *testing.T) {
	for text, want := range map[string]bool{
		"> f": true, ": > f": true, "true >| f": true, "cat /dev/null 1> f": true, `echo -n "" > f`: true, "echo > f": true, "printf '' &> f": true,
		": >> f": false, ": 2> f": false, ": < f": false, "echo a > f": false, `echo "$a" > f`: false, "cat a > f": false, "exec > f": false,
	} {
		if got := read(t, text).Files[0].Emptied; got != want {
			t.Errorf("%q: got %t, want %t", text, got, want)
		}
	}
}

func TestMultiplies(t *testing.T) {
	for text, want := range map[string]bool{
		":(){ :|:& };:": true, "f() { f & f; }": true, "while true; do a & done": true, "until false; do a & done": true,
		"f() { a; }; f | f &": false, "f() { a | f; }": false, "while a; do b & done": false,
		"while :; do a & wait; done": false, "while :; do a; done &": false,
	} {
		if got := read(t, text).Multiplies; got != want {
			t.Errorf("%q: got %t, want %t", text, got, want)
		}
	}
}
