package testkit

import (
	"crypto/sha256"
	"fmt"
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
