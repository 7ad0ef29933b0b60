package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
)

func TestALostKeyStopsTheDaemonUntilItIsBack(t *testing.T) {
	t.Parallel()
	b := Start(t)
	allow(t, b, "make")
	path := filepath.Join(b.Dir, "audit.key")
	key := Read(path)
	Check(os.Remove(path))
	Contains(t, b.Run("status").Stdout, "unhealthy", "audit.key is missing")
	b.Stop(syscall.SIGTERM)
	Contains(t, b.Run("serve").Stderr, "audit.key is missing", "restore it", "start a new chain")
	Write(path, key)
	b.Serve()
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 7 rows")
}

func TestAnOperatorIsRemovedWithoutTelegram(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=", "TELEGRAM_BOT_TOKEN=1:revoked")
	path := Write(filepath.Join(b.Dir, "operators"), "1001\n1002\n1003\n1004\n")
	Equal(t, "with another step", b.Run("setup", "--yes", "--remove-operator", "1004", "--test-card").Status, 1)
	Equal(t, "with a revoked token", b.Run("setup", "--remove-operator", "1003").Status, 0)
	b.Telegram.Close()
	Equal(t, "with Telegram down", b.Run("setup", "--remove-operator", "1002").Status, 0)
	Equal(t, "operators", Read(path), "1001\n")
}

func TestAuditLogDoesNotVouchForAChange(t *testing.T) {
	t.Parallel()
	b := Start(t)
	hook := b.Hook("claude", Bash("make"))
	b.Tap(b.Card("make"), "Deny")
	hook.Wait()
	b.Stop(syscall.SIGTERM)
	Equal(t, "a whole ledger's notes", b.Run("audit", "log").Stderr, "")

	rows := Read(b.LedgerPath())
	Write(b.LedgerPath(), strings.ReplaceAll(rows, "deny", "allow"))
	for _, format := range []string{"--csv", "--json", "--since=1h"} {
		r := b.Run("audit", "log", format)
		Contains(t, r.Stdout, "unverified")
		Lacks(t, r.Stdout, "allow", "Operator")
		Contains(t, r.Stderr, "row 6 was edited")
	}

	Write(b.LedgerPath(), `{"event":"answered","decision":"allow","approval_ref":"`+b.Rows()[0].ApprovalRef+`"}`+"\n"+rows)
	r := b.Run("audit", "log")
	Contains(t, r.Stdout, "deny")
	Contains(t, r.Stderr, "Nothing vouches")

	Write(b.LedgerPath(), rows)
	Write(filepath.Join(b.Dir, "audit.names"), strings.ReplaceAll(Read(b.Dir, "audit.names"), "Operator", "Intern"))
	r = b.Run("audit", "log")
	Lacks(t, r.Stdout, "Intern")
	Contains(t, r.Stderr, "audit.names line 2 was changed")
	Equal(t, "verify", b.Run("audit", "verify").Status, 1)
}

func TestNamesWaitForTheirFileAcrossARestart(t *testing.T) {
	t.Parallel()
	b := New(t)
	path := Write(filepath.Join(b.Dir, "audit.names"), "")
	Check(os.Chmod(path, 0o644))
	b.Serve()
	Contains(t, b.Run("status").Stdout, "unhealthy", "audit.names has mode 0644")
	allow(t, b, "make")
	b.Stop(syscall.SIGTERM)
	Check(os.Chmod(path, 0o600))
	b.Serve()
	Lacks(t, b.Run("status").Stdout, "audit.names")
	Contains(t, b.Run("audit", "log").Stdout, "Operator (1001)")
}

func TestCardsComeDespiteADamagedFile(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"here", "audit.head", "audit.names", "open-requests/1f"} {
		b := Start(t)
		b.Stop(syscall.SIGTERM)
		path := Write(filepath.Join(b.Dir, name), "[{\"by\":10")
		b.Serve()
		allow(t, b, "make")
		Contains(t, b.Run("status").Stdout, path)
	}
}

func TestMatchSaysThatTheRetentionDeletedACardsRows(t *testing.T) {
	t.Parallel()
	b := Start(t, "AUDIT_SEGMENT_BYTES=4096", "AUDIT_RETENTION=1 second")
	hook := b.Hook("claude", Bash("make first"))
	open := b.Card("make first")
	b.Tap(open, "Deny")
	hook.Wait()
	settled := b.Closed(open)
	padded := strings.ReplaceAll(settled.Text, "\n", " \r")
	Equal(t, "a padded copy", b.Spawn([]byte(padded), "audit", "match").Wait().Status, 0)
	allow(t, b, "make second")
	Eventually(t, "the rows to be deleted", func() bool {
		b.Stop(syscall.SIGTERM)
		b.Serve()
		return !strings.Contains(b.Run("audit", "log").Stdout, "deny")
	})
	for _, text := range []string{open.Text, settled.Text} {
		r := b.Spawn([]byte(text), "audit", "match").Wait()
		Contains(t, r.Stdout, "retention has deleted rows 1 to")
		Equal(t, "status", r.Status, 1)
	}
}
