// Package report reads the ledger as evidence. A report holds labels and numbers
// only: no reference, no fingerprint, and nothing that a policy could be built from.
package report

import (
	"slices"
	"strconv"
	"time"
)

// Counts counts rows by label.
type Counts map[string]int

// A Report summarises a ledger. Its fields are in the order of their keys.
type Report struct {
	Asks            int              `json:"asks"`
	AsksPerSession  PerSession       `json:"asks_per_session"`
	ByAction        Counts           `json:"by_action"`
	ByDay           Counts           `json:"by_day"`
	ByDecision      Counts           `json:"by_decision"`
	ByMode          Counts           `json:"by_mode"`
	ByOutcome       Counts           `json:"by_outcome"`
	ByProvider      Counts           `json:"by_provider"`
	ByReason        Counts           `json:"by_reason"`
	ByRule          Counts           `json:"by_rule"`
	ByScope         Counts           `json:"by_scope"`
	ByTool          map[string]*Tool `json:"by_tool"`
	DisplayDelay    Times            `json:"display_delay_ms"`
	DuplicateRate   float64          `json:"duplicate_rate"`
	Latency         Times            `json:"latency_ms"`
	Malformed       int              `json:"malformed_records"`
	MegaChains      int              `json:"mega_chains"`
	OK              bool             `json:"ok"`
	SchemaVersion   int              `json:"schema_version"`
	TerminalRecords int              `json:"terminal_records"`
	Unanswered      int              `json:"unanswered"`
}

// A Tool is the part of a report that concerns one tool.
type Tool struct {
	ByMode        Counts  `json:"by_mode"`
	ByOutcome     Counts  `json:"by_outcome"`
	DisplayDelay  Times   `json:"display_delay_ms"`
	DuplicateRate float64 `json:"duplicate_rate"`
	Latency       Times   `json:"latency_ms"`
	MegaChains    int     `json:"mega_chains"`
	Total         int     `json:"total"`

	repeats map[uint64]bool // by session: whether it hit one rule of this tool twice
}

// PerSession describes how many asks a session makes.
type PerSession struct {
	Average  *float64 `json:"average"`
	Maximum  *int     `json:"maximum"`
	Sessions int      `json:"sessions"`
}

// Times describes waits in milliseconds. All but Count are null if it is zero.
type Times struct {
	Average *float64 `json:"average"`
	Count   int      `json:"count"`
	Maximum *int64   `json:"maximum"`
	P50     *int64   `json:"p50"`
	P95     *int64   `json:"p95"`
	P99     *int64   `json:"p99"`

	sorted []int64
	sum    float64
}

// Options narrow and follow a read.
type Options struct {
	Since    time.Time // if set, only asks from then on count
	Progress func(done, total int64)
}

// Summarise reads the ledger in a directory.
func Summarise(directory string, o Options) (*Report, error) {
	t := newTally(o.Since)
	malformed, err := Rows(directory, OfAsks, newRecord, t.add, o.Progress)
	if err != nil {
		return nil, err
	}
	t.Malformed = malformed
	return t.report(), nil
}

func (r *Report) toolTotals() Counts {
	totals := Counts{}
	for name, tool := range r.ByTool {
		totals[name] = tool.Total
	}
	return totals
}

func (t *Times) add(ms int64) {
	if ms >= 0 {
		t.sorted = append(t.sorted, ms)
	}
}

// finish sorts the waits and derives the figures from them.
func (t *Times) finish() {
	slices.Sort(t.sorted)
	t.Count = len(t.sorted)
	if t.Count == 0 {
		return
	}
	for _, ms := range t.sorted {
		t.sum += float64(ms)
	}
	rank := func(percent int) *int64 { return &t.sorted[(percent*t.Count+99)/100-1] }
	t.Average = new(round(t.sum/float64(t.Count), 2))
	t.Maximum = rank(100)
	t.P50 = rank(50)
	t.P95 = rank(95)
	t.P99 = rank(99)
}

// round rounds the exact binary value, as Python's round does.
func round(x float64, places int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', places, 64), 64)
	return rounded
}

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return round(float64(part)/float64(whole), 4)
}

func (c Counts) add(label string) {
	if label != "" {
		c[label]++
	}
}
