package kit

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"approvalbot/internal/ledger"
)

// AskedRow returns the asked row of approval n, as large as a real one. Twenty
// approvals in a row share a session.
func AskedRow(n int) ledger.Row {
	hash := func(kind string, n int) string {
		return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, kind, n)))
	}
	return ledger.Row{
		Event: ledger.Asked, Provider: "claude", Action: "command_execution", TargetShape: "command", Tool: "bash", Mode: "interactive", Segments: 1,
		AskedAt: ledger.Time(time.Now()), ApprovalRef: "hmac-" + hash("approval", n), SessionRef: "hmac-" + hash("session", n/20),
		TurnRef: "hmac-" + hash("turn", n/4), RequestRef: "hmac-" + hash("name", n), RequestFingerprint: "hmac-" + hash("request", n),
		DisplayFingerprint: hash("card", n), DisplayedFields: []string{"provider", "action", "target_shape", "summary", "cwd_hint", "risk_hints"},
	}
}

// WriteLedger writes a ledger of made-up approvals in one go, as a whole chain with its key and head.
func WriteLedger(dataDir string, rows int) string {
	key := Must(ledger.EnsureKey(dataDir))
	blank := strings.Repeat("0", 64)
	previous := blank
	path := Write(filepath.Join(ledger.Directory(dataDir), "approval-audit.jsonl"), "")
	f := Must(os.OpenFile(path, os.O_WRONLY, 0))
	out := bufio.NewWriter(f)
	for n := range rows {
		row := AskedRow(n / 2)
		row.Tool = []string{"bash", "bash", "edit", "mcp", "write"}[n/2%5]
		row.Rule = []string{"", "network", "destructive"}[n/2%3]
		if n%2 == 1 {
			row = row.Answer(ledger.Ending{Outcome: "allow-once", Decision: "allow", Reason: "owner_allow"},
				time.Now().Add(time.Duration(n*7919%90_000)*time.Millisecond), time.Now().Add(time.Duration(n%700)*time.Millisecond))
			row.ActorRef = row.SessionRef
		}
		row.Dedup = fmt.Sprintf("%064x", n)
		row.SchemaVersion = 1
		row.ChainSeq = int64(n + 1)
		row.ChainMAC = blank
		row.ChainPrev = previous
		line := Must(json.Marshal(&row))
		mac := key.Sum("row", line)
		previous = hex.EncodeToString(mac[:])
		Must(fmt.Fprintln(out, strings.Replace(string(line), blank, previous, 1)))
	}
	head := fmt.Sprintf("1 %019d %019d %s", 1, rows, previous)
	mac := key.Sum("head", []byte(head))
	Write(filepath.Join(dataDir, "audit.head"), fmt.Sprintf("%s %x\n", head, mac[:]))
	Check(errors.Join(out.Flush(), f.Sync(), f.Close()))
	return path
}

// HoldLedgerLock takes the lock of a data directory's ledger, as another program would.
func HoldLedgerLock(dataDir string) (release func()) {
	lock := Must(os.Open(filepath.Join(ledger.Directory(dataDir), ".approval-audit.lock")))
	Check(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	return func() { Check(lock.Close()) }
}
