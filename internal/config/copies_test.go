package config_test

import (
	"testing"
	"time"

	"approvalbot/internal/config"
	"approvalbot/internal/safefile"
	. "approvalbot/test/kit"
)

func TestKeepCopies(t *testing.T) {
	const week = 7 * 24 * time.Hour
	for _, c := range []struct {
		file, environment string
		want              time.Duration
		warns             bool
	}{
		{"", "", week, false},
		{"\ufeffkeep_copies = \"OFF\"\r\n", "", 0, false},
		{"KEEP_COPIES=off\nAPPROVAL_TIMEOT=1", "", 0, false},
		{"KEEP_COPIES=off", "36h", 36 * time.Hour, false},
		{"KEEP_COPIES=2 weeks", "", 2 * week, false},
		{"KEEP_COPIES=7", "", week, true},
		{"KEEP_COPIES=1M", "", week, true},
		{"KEEP_COPIES=never", "", week, true},
		{"KEEP_COPYS=off", "", week, true},
		{"KEEP_COPIES=off\nKEEP_COPIES=7d", "", week, true},
		{"", "of", week, true},
	} {
		dir := TempDir(t)
		Check(safefile.WriteFile(dir, "config.env", []byte(c.file)))
		t.Setenv("KEEP_COPIES", c.environment)
		got, err := config.KeepCopiesFor(dir, nil)
		Equal(t, c.file+c.environment, got, c.want)
		Equal(t, c.file+c.environment+" warns", err != nil, c.warns)
	}
}
