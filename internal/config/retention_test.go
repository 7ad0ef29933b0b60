package config_test

import (
	"fmt"
	"testing"
	"time"

	. "approvalbot/test/kit"
)

func TestClearRetentionsAreTaken(t *testing.T) {
	const day = 24 * time.Hour
	for value, want := range map[string]time.Duration{
		"90d":        90 * day,
		"90 D":       90 * day,
		"1.5d":       36 * time.Hour,
		"2160h":      90 * day,
		"2 weeks":    14 * day,
		"1 Month":    31 * day,
		"7years":     7 * 366 * day,
		"30 minutes": 30 * time.Minute,
		"never":      0,
		"0":          0,
	} {
		s := Must(load(t, "AUDIT_RETENTION="+value))
		Equal(t, value, s.Retention, want)
		Equal(t, value+": warnings", fmt.Sprint(s.Warnings), "[]")
	}
}

func TestDoubtfulRetentionsDeleteNothing(t *testing.T) {
	for _, value := range []string{
		"1M", "6m", "12 M", "90s", "1h", ".90d", "90", "100000", "1.825d", "1,825d",
		"1y", "3mo", "1y6m", "-90d", "9999 years", "forever",
	} {
		s := Must(load(t, "AUDIT_RETENTION="+value))
		Equal(t, value, s.Retention, 0)
		Contains(t, fmt.Sprint(s.Warnings), "AUDIT_RETENTION", "nothing is deleted", "such as 90d")
	}
}
