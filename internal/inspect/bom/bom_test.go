package bom

import "testing"

func TestOnlyOneLeadingMarkIsTrimmed(t *testing.T) {
	for text, want := range map[string]string{"": "", Mark: "", Mark[:2]: Mark[:2], Mark + Mark + "a": Mark + "a", "a" + Mark: "a" + Mark} {
		if got, gotBytes := Trim(text), Trim([]byte(text)); got != want || string(gotBytes) != want {
			t.Errorf("Trim(%q): got %q and %q, want %q", text, got, gotBytes, want)
		}
	}
}
