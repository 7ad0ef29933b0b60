// Package ledger keeps the owner-only record of every ask. A row holds labels,
// counts, times and hashes, never text from a request, and each row is chained
// to the one before it.
package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"time"

	"approvalbot/internal/action"
)

const (
	// SchemaVersion is the version of a row's format.
	SchemaVersion = 1
	// MaxRow is the size of the longest row. A longer one is dropped, never cut.
	MaxRow = 4096

	directoryName = "approval-audit"
	activeName    = "approval-audit.jsonl"
	lockName      = ".approval-audit.lock"
)

// The events.
const (
	Asked    = "asked"
	Answered = "answered"
	Changed  = "changed" // who may decide
)

// The labels of what the guard and the rules stopped.
const (
	GuardOrigin  = "guard"
	AppealOrigin = "appeal"
	UserRule     = "user-rule"
)

// Directory returns where the ledger of a data directory lies.
func Directory(dataDir string) string { return filepath.Join(dataDir, directoryName) }

// A Row is one line of the ledger. Its fields are in the order of their keys.
type Row struct {
	Action             string   `json:"action"`
	ActorRef           string   `json:"actor_ref,omitzero"`   // if a person acted
	ActorRefs          []string `json:"actor_refs,omitempty"` // everyone whose answer counted
	AddedRefs          []string `json:"added_refs,omitempty"` // the operators that a change adds
	AnsweredAt         string   `json:"answered_at,omitzero"`
	ApprovalRef        string   `json:"approval_ref"`
	ApprovalsNeeded    int      `json:"approvals_needed,omitzero"` // on an answered row
	AskedAt            string   `json:"asked_at"`
	ChainMAC           string   `json:"chain_mac,omitzero"` // Append sets the chain's fields
	ChainPrev          string   `json:"chain_prev,omitzero"`
	ChainSeq           int64    `json:"chain_seq,omitzero"`
	Change             string   `json:"change,omitzero"` // how something has changed
	ChangeID           string   `json:"change_id,omitzero"`
	ChangedAt          string   `json:"changed_at,omitzero"`
	ClosingHash        string   `json:"closing_hash,omitzero"` // on an answered row whose card is due a closing line
	CodeRef            string   `json:"code_ref,omitzero"`     // the card's request code
	Decision           string   `json:"decision,omitzero"`
	Dedup              string   `json:"dedup"`                     // set by Append
	DisplayDelayMS     *int64   `json:"display_delay_ms,omitzero"` // on an answered row whose card was delivered
	DisplayFingerprint string   `json:"display_fingerprint"`
	DisplayedAt        string   `json:"displayed_at,omitzero"`
	DisplayedFields    []string `json:"displayed_fields"`
	Event              string   `json:"event"`
	HostRef            string   `json:"host_ref,omitzero"` // the machine that asked
	LatencyMS          *int64   `json:"latency_ms,omitzero"`
	Mode               string   `json:"mode,omitzero"`
	Origin             string   `json:"origin,omitzero"` // if the guard or auto mode stopped the call
	Outcome            string   `json:"outcome,omitzero"`
	PreviousHash       string   `json:"previous_hash,omitzero"` // the StateHash before a change
	Provider           string   `json:"provider"`
	Reason             string   `json:"reason,omitzero"`
	RedactionFlags     []string `json:"redaction_flags"`
	RemovedRefs        []string `json:"removed_refs,omitempty"`
	RequestFingerprint string   `json:"request_fingerprint"`
	RequestRef         string   `json:"request_ref"`
	Rule               string   `json:"rule,omitzero"` // if the request had a risk hint, or a rule matched
	SchemaVersion      int      `json:"schema_version"`
	Scope              string   `json:"scope,omitzero"` // on an answered row that gave a grant or used one
	Segments           int      `json:"segments"`
	SessionRef         string   `json:"session_ref"`
	ShortYesRefs       []string `json:"short_yes_refs,omitempty"` // everyone whose yes did not allow it
	SSHRef             string   `json:"ssh_ref,omitzero"`         // the target of exec --ssh
	StateHash          string   `json:"state_hash,omitzero"`      // of what has changed, under the stored key
	TargetShape        string   `json:"target_shape"`
	Tool               string   `json:"tool,omitzero"`
	TurnRef            string   `json:"turn_ref"`
	What               What     `json:"what,omitzero"`
	YesRef             string   `json:"yes_ref,omitzero"` // the ApprovalRef of the ask whose yes or grant allowed this one
}

// An Ending holds the three labels of an answered row.
type Ending struct{ Outcome, Decision, Reason string }

// Shutdown ends a request that the daemon's stop left open.
var Shutdown = Ending{Outcome: "abort", Decision: "invalidated", Reason: "shutdown"}

// Time formats t as the ledger does.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// since returns the milliseconds from the row's ask to t, and never less than zero.
func (r Row) since(t time.Time) *int64 {
	asked, _ := time.Parse(time.RFC3339, r.AskedAt) // written by Time
	return new(max(0, t.Sub(asked).Milliseconds()))
}

// Answer returns the answered row for an asked one. displayed is zero if no card was delivered.
func (r Row) Answer(e Ending, at, displayed time.Time) Row {
	r.Event = Answered
	r.Outcome = e.Outcome
	r.Decision = e.Decision
	r.Reason = e.Reason
	r.AnsweredAt = Time(at)
	r.LatencyMS = r.since(at)
	if !displayed.IsZero() {
		r.DisplayedAt = Time(displayed)
		r.DisplayDelayMS = r.since(displayed)
	}
	return r
}

func (r Row) dedupKey() string {
	phase := ":terminal"
	if r.Event == Asked {
		phase = ":asked"
	}
	sum := sha256.Sum256([]byte(r.ApprovalRef + r.ChangeID + phase))
	return hex.EncodeToString(sum[:])
}

// EndingOf returns the labels of an ending.
func EndingOf(e action.Ending) Ending {
	return Ending{Outcome: e.Outcome(), Decision: e.Decision(), Reason: e.Reason()}
}
