package kit

import "testing"

func TestAShortPartIsNotFoundInsideRandomText(t *testing.T) {
	for _, c := range []struct {
		text, part string
		want       bool
	}{
		{"request 1dxbyex9c0dpm", "bye", false},
		{"/tmp/ab1408080412", "8080", false},
		{"bye", "bye", true},
		{"@@\n-bye\n", "bye", true},
		{`{"port":2222}`, "2222", true},
		{"xSECRETx", "SECRET", true},
	} {
		Equal(t, c.part+" in "+c.text, holds(c.text, c.part), c.want)
	}
}
