package main

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestParseSince(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for text, want := range map[string]time.Time{
			"":                          {},
			" 24h ":                     time.Now().Add(-24 * time.Hour),
			"7D":                        time.Now().Add(-7 * 24 * time.Hour),
			"2026-03-01":                time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC),
			"2026-03-01T12:00:00+02:00": time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC),
		} {
			if got, err := parseMoment("--since", text); err != nil || !got.Equal(want) {
				t.Errorf("parseMoment(%q) = %v, %v; want %v", text, got, err, want)
			}
		}
		for _, text := range []string{"7", "2026", "-1h", "01/03/2026"} {
			if got, err := parseMoment("--since", text); err == nil {
				t.Errorf("parseMoment(%q) = %v, want an error", text, got)
			}
		}
	})
}
