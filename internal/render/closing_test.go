package render_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/render"
)

func TestACopyReadsAsItsCard(t *testing.T) {
	for _, card := range []string{"Claude wants to run\n\nmake\nmake test", "Claude wants to run\n\nmake  \nmake test"} {
		want := render.Reading{Card: card, Status: "Denied · 20:37 UTC", Receipt: "42 9f2c41d07ab3"}
		settled := card + "\n» " + want.Status + " · receipt " + want.Receipt + "\n"
		for _, end := range []string{"\n", "\r", "\r\n", "\r\r\n", "  \n", "\t\r", "\u00a0\r\n"} {
			if got := render.Readings(strings.ReplaceAll(settled, "\n", end)); !slices.Contains(got, want) {
				t.Errorf("with %q: got %q, want %q among them", end, got, want)
			}
		}
	}
}
