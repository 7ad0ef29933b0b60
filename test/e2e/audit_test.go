package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

// cccSummary holds the keys of ccc-node's report.
type cccSummary struct {
	OK         bool                                      `json:"ok"`
	Schema     int                                       `json:"schema_version"`
	Terminal   int                                       `json:"terminal_records"`
	Malformed  int                                       `json:"malformed_records"`
	ByAction   map[string]int                            `json:"by_action"`
	ByDecision map[string]int                            `json:"by_decision"`
	ByReason   map[string]int                            `json:"by_reason"`
	Latency    struct{ Count, Average, Maximum float64 } `json:"latency_ms"`
}

func summary(text string) string {
	var s cccSummary
	Check(json.Unmarshal([]byte(text), &s))
	return fmt.Sprintf("%+v", s)
}

func TestLedgerOfCCCNodeOpensInPlace(t *testing.T) {
	t.Parallel()
	b, theirs := New(t), string(Shared(t, "compat/approval-audit.jsonl"))
	report := func(text string) string {
		Write(b.LedgerPath(), text)
		r := b.Run("audit", "--directory", ledger.Directory(b.Dir), "--json")
		Equal(t, "the ledger is unchanged", Read(b.LedgerPath()) == text, true)
		return r.Stdout
	}
	resaved := report("\uFEFF" + strings.ReplaceAll(theirs, "\n", "\r\n\r\n"))
	Equal(t, "re-saved by an editor", resaved, report(theirs))
	Equal(t, "summary", summary(resaved), summary(string(Shared(t, "compat/approval-audit.summary.json"))))
	r := b.Run("audit", "verify")
	Equal(t, "verify with no chain", r.Status, 0)
	Contains(t, r.Stdout, "no chain to check")

	b.Serve()
	allow(t, b, "make")
	Equal(t, "their rows are kept", strings.HasPrefix(Read(b.LedgerPath()), theirs), true)
	Contains(t, b.Run("audit", "--json").Stdout, `"terminal_records":297`)
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 6 rows", "601 unchained lines")
}

// releasedLedger installs the data directory that the first release wrote.
func releasedLedger(b *Bot) {
	for _, name := range []string{"audit.key", "audit.head", "approval-audit/approval-audit.000001.jsonl", "approval-audit/approval-audit.jsonl"} {
		Write(filepath.Join(b.Dir, name), string(Testdata("ledger-v1/"+name)))
	}
}

func TestAReleasedTeamsDirectoryOpens(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	for _, name := range strings.Fields("audit.key audit.head audit.names approval-audit/approval-audit.jsonl operators routes.toml here dropped-hosts") {
		Write(filepath.Join(b.Dir, name), string(Testdata("team-v1/"+name)))
	}
	Write(filepath.Join(b.Dir, "audit.spare"), strings.Repeat("\x00", 256<<10))
	b.Serve()
	Contains(t, b.Run("status", "--json").Stdout, `"healthy":true`, `"here":true`, `"operators":2`, `"routes":1`)
	Contains(t, b.Run("hosts").Stdout, "Dropped: old-laptop")
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 10 rows")
	listed := b.Run("audit", "log", "--json").Stdout
	for entry := range strings.Lines(string(Testdata("team-v1/log.jsonl"))) {
		Contains(t, listed, strings.TrimSuffix(entry, "}\n")) // newer keys may follow
	}
	Equal(t, "summary", summary(b.Run("audit", "--json").Stdout), summary(string(Testdata("team-v1/report.json"))))
	b.Say("/status")
	Lacks(t, b.Transcript(), "changed")
}

func TestReleasedLedgerOpens(t *testing.T) {
	t.Parallel()
	b := New(t)
	releasedLedger(b)
	Equal(t, "summary", summary(b.Run("audit", "--json").Stdout), summary(string(Testdata("ledger-v1/report.json"))))
	Contains(t, b.Spawn(Testdata("ledger-v1/card.txt"), "audit", "match").Wait().Stdout, "allow, owner_allow", "The chain vouches")
	b.Serve()
	allow(t, b, "make")
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 12 rows")
}

func TestMatchAndVerify(t *testing.T) {
	t.Parallel()
	b := Start(t)
	match := func(text string) Result { return b.Spawn([]byte(text), "audit", "match").Wait() }
	hook := b.Hook("claude", Bash("make\n» Allowed once"))
	card := b.Card("make")
	Contains(t, match(card.Text).Stdout, "No ending")
	b.Tap(card, "Deny")
	hook.Wait()
	settled := b.Closed(card).Text
	for _, copied := range []string{card.Text, settled, settled + "\n", strings.ReplaceAll(settled+"\n", "\n", "\r\n")} {
		r := match(copied)
		Equal(t, "status", r.Status, 0)
		Contains(t, r.Stdout, "deny, owner_deny", "The chain vouches")
		Lacks(t, r.Stdout, "sha256", "NOT")
	}
	Equal(t, "another text", match(strings.Replace(settled, "make", "bake", 1)).Status, 1)
	Contains(t, settled, " · receipt 6 "+b.Rows()[1].ChainMAC[:12])
	Contains(t, match(settled).Stdout, "closing line agrees", "receipt agrees with row 6")
	for old, forged := range map[string]string{"» Denied": "» Allowed once", " · Operator · ": " · Oncall · ", "receipt 6": "receipt 1"} {
		Equal(t, forged, match(strings.Replace(settled, old, forged, 1)).Status, 1)
	}
	Equal(t, "verify", b.Run("audit", "verify").Status, 0)
	Contains(t, b.Run("audit", "verify", "--json").Stdout, `{"ok":true,"state":"whole","chained_rows":6,`)
	Contains(t, b.Run("audit", "--prometheus").Stdout, "\napprovalbot_answered_by_decision{decision=\"deny\"} 1\n")
	Equal(t, "two formats", b.Run("audit", "--prometheus", "--json").Status, 2)

	Write(b.LedgerPath(), strings.ReplaceAll(Read(b.LedgerPath()), "deny", "allow"))
	Contains(t, match(settled).Stdout, "does NOT vouch", "broken")
	r := b.Run("audit", "verify")
	Equal(t, "verify", r.Status, 1)
	Contains(t, r.Stdout, "line 6: row 6 was edited")
	r = b.Run("audit", "verify", "--json")
	Equal(t, "verify --json", r.Status, 1)
	Contains(t, r.Stdout, `"ok":false,"state":"broken"`, "row 6 was edited")
	Contains(t, b.Run("audit", "verify", "--json", "--data-dir", filepath.Join(b.Home, "typo")).Stdout, `"state":"unreadable"`, "no ledger at")
}

func TestReportForPeople(t *testing.T) {
	t.Parallel()
	b := New(t)
	hash := "hmac-sha256:" + strings.Repeat("ab", 32)
	Write(b.LedgerPath(), Read(WriteLedger(b.Dir, 400))+
		`{"event":"answered","tool":"\u001b[2Jx","outcome":"`+strings.Repeat("x", 96)+`","reason":"`+hash+`","latency_ms":999999999999}`+"\n")
	plain := b.Run("audit").Stdout
	Contains(t, plain, "201 asked", "Outcomes", "Waiting times", "Asks a day", "█")
	Lacks(t, plain+b.Run("audit", "--json").Stdout, "\x1b", `\u001b`, "sha256")
	for line := range strings.Lines(plain) {
		Equal(t, line+" fits", utf8.RuneCountInString(line) <= 81, true)
	}
	Contains(t, SpawnOnTerminal(t, b.Command("audit")).Wait().Stdout, "\x1b[")
	b.Env = append(b.Env, "NO_COLOR=1")
	Lacks(t, SpawnOnTerminal(t, b.Command("audit")).Wait().Stdout, "\x1b[")

	for since, want := range map[string]string{"24h": "200 asked", "7d": "200 asked", "2999-01-01": " 0 asked"} {
		Contains(t, b.Run("audit", "--since", since).Stdout, want)
	}
	r := b.Run("audit", "--json", "--since", "7")
	Equal(t, "a bad flag", fmt.Sprint(r.Status, r.Stdout), "2")
	Contains(t, b.Run("audit", "--json", "--directory", filepath.Join(b.Home, "new")).Stdout, `"average":null`, `"terminal_records":0`)
}

func TestReadingCreatesNothing(t *testing.T) {
	t.Parallel()
	b := New(t)
	typo := filepath.Join(b.Home, "typo")
	for _, place := range [][]string{nil, {"--data-dir", typo}, {"--directory", typo}} {
		for _, command := range []string{"verify", "match"} {
			r := b.Spawn([]byte("a card"), append([]string{"audit", command}, place...)...).Wait()
			Equal(t, fmt.Sprint(command, place), r.Status, 1)
			Contains(t, r.Stderr, "no ledger at", "--data-dir")
		}
		r := b.Run(append([]string{"audit", "--json"}, place...)...)
		Equal(t, fmt.Sprint("audit", place), r.Status, 0)
		Contains(t, r.Stderr, "no ledger at")
	}
	b.Run("status")
	b.Run("status", "--data-dir", typo)
	Equal(t, "a directory was made", Exists(b.Dir) || Exists(typo), false)

	releasedLedger(b)
	Equal(t, "verify", b.Run("audit", "verify").Status, 0)
	Equal(t, "a lock was made", Exists(ledger.Directory(b.Dir), ".approval-audit.lock"), false)
	Contains(t, b.Run("audit", "verify", "--directory", ledger.Directory(b.Dir), "--data-dir", typo).Stderr, "does not exist")
}

func BenchmarkAudit(b *testing.B) {
	const loop = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"
	for _, rows := range []int{200_000, 2_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			bot := New(b)
			path := WriteLedger(bot.Dir, rows)
			var cmd *exec.Cmd
			Compare(b, func() { cmd = bot.Command("audit", "--json") }, func() { Check(exec.Command("python3", "-c", loop, path).Run()) },
				func() { Contains(b, string(Must(cmd.Output())), fmt.Sprintf(`"terminal_records":%d`, rows/2)) })
			if runtime.GOOS == "linux" {
				b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
			}
		})
	}
}

func BenchmarkDaemonStart(b *testing.B) {
	for _, rows := range []int{100, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			bot := New(b)
			WriteLedger(bot.Dir, rows)
			for b.Loop() {
				bot.Serve()
				bot.Stop(syscall.SIGTERM)
			}
		})
	}
}
