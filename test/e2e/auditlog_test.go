package e2e

import (
	"io"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/daemon"
	. "approvalbot/test/kit"
)

func TestAuditLogNamesWhoAnswered(t *testing.T) {
	t.Parallel()
	b := Start(t)
	b.Program("ssh", "exit 0")
	allow(t, b, "make one")
	command := b.Spawn(nil, "exec", "--ssh", "deploy@prod-1", "--", "rm", "-rf", "/srv/old")
	card := b.Card("/srv/old")
	Contains(t, b.Run("audit", "log", "--decision", "open").Stdout, "exec", "open")
	b.Tap(card, "Deny")
	command.Wait()
	b.Endings("owner_allow", "owner_deny")

	all := b.Run("audit", "log").Stdout
	Equal(t, "lines", strings.Count(all, "\n"), 2)
	Contains(t, all, daemon.Hostname()+" → prod-1", "destructive", "Operator (1001)")
	code := regexp.MustCompile(`request (\w{13})`).FindStringSubmatch(card.Text)[1]
	for _, filter := range [][]string{{"--request", code}, {"--host", "prod-*"}, {"--actor", "operator", "--decision", "deny", "--since", "1h"}} {
		found := b.Run(append([]string{"audit", "log", "--json"}, filter...)...).Stdout
		Equal(t, "lines", strings.Count(found, "\n"), 1)
		Contains(t, found, `"host":"`+daemon.Hostname()+`"`, `"ssh":"prod-1"`, `"decision":"deny"`, `"actors":[{"id":1001,"name":"Operator"}]`)
	}
	Contains(t, b.Run("audit", "log", "--csv").Stdout, "asked_at,", ",prod-1,exec,")
	Equal(t, "a bad filter", b.Run("audit", "log", "--decision", "yes").Status, 2)
	Lacks(t, Read(b.LedgerPath()), "prod-1", "Operator", code)
	Lacks(t, Read(b.Dir, "audit.names"), "deploy", "/srv/old", code)
}

// BenchmarkAuditLog has audit --json as its baseline.
func BenchmarkAuditLog(b *testing.B) {
	const rows = 1_000_000
	bot := New(b)
	WriteLedger(bot.Dir, rows)
	for name, flags := range map[string][]string{"text": nil, "json": {"--json"}, "csv": {"--csv"}} {
		b.Run(name, func(b *testing.B) {
			var cmd *exec.Cmd
			prepare := func() {
				cmd = bot.Command(append([]string{"audit", "log"}, flags...)...)
				cmd.Stdout = io.Discard
			}
			Compare(b, prepare, func() { Check(bot.Command("audit", "--json").Run()) }, func() { Check(cmd.Run()) })
			if runtime.GOOS == "linux" {
				b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
			}
		})
	}
}
