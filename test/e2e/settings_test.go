package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
)

func TestDoubtfulSettingsAreNamedAndTheDaemonRuns(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	Write(filepath.Join(b.Dir, "config.env"), fmt.Sprintf(
		"AUDIT_RETENTION=1M\nPATH=$PATH:/opt/bin\nALLOWED_USER_IDS=%d\n", Operator.ID))
	b.Serve()
	for _, command := range []string{"status", "doctor"} {
		Contains(t, b.Run(command).Stdout, "nothing is deleted", "such as 90d", "PATH is not a setting")
	}
}

func TestDoctorNamesAFileThatCannotBeRead(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	operators := Write(filepath.Join(b.Dir, "operators"), "1001\n@alice\n")
	report := b.Run("doctor").Stdout
	Contains(t, report, "operators line 2")
	Lacks(t, strings.ToLower(report), "nobody is paired")
	Check(os.Remove(operators))

	for _, name := range []string{"config.env", "operators", "invitation", "here", "audit.key", "audit.head"} {
		path := Write(filepath.Join(b.Dir, name), "")
		Check(os.Truncate(path, 1<<32))
		Contains(t, b.Run("doctor").Stdout, name+" is larger than 1 MiB")
		Check(os.Remove(path))
	}
}

func TestARunningDaemonNamesAnUnreadableOperator(t *testing.T) {
	t.Parallel()
	b := Start(t, "ALLOWED_USER_IDS=")
	Write(filepath.Join(b.Dir, "operators"), "1001\n@alice\n")
	for _, command := range []string{"status", "doctor"} {
		report := b.Run(command).Stdout
		Contains(t, report, "operators line 2")
		Lacks(t, report, "nobody is paired")
	}
}

func TestNothingIsInstalledUnderARelativeHome(t *testing.T) {
	t.Parallel()
	b := New(t, "HOME=.")
	for _, target := range []string{"claude", "codex", "service"} {
		Contains(t, b.Run("install", target).Stderr, "HOME is a relative path")
	}
}
