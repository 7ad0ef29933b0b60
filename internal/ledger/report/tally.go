package report

import (
	"cmp"
	"hash/maphash"
	"time"

	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/ledger"
)

const dayMS = 24 * 60 * 60 * 1000

// A record is what the report needs of one row. References are kept only as
// hashes, so none can be printed.
type record struct {
	Labels
	dedup, approval, session uint64
	asked                    time.Time
	latency, delay           int64 // or negative
	mega                     bool
}

var seed = maphash.MakeSeed()

// Hash stands for a reference within this process. It is zero for an empty one.
func Hash(ref []byte) uint64 {
	if len(ref) == 0 {
		return 0
	}
	return maphash.Bytes(seed, ref)
}

func newRecord(row *Row) record {
	dedup := Hash(row.Dedup)
	if dedup == 0 {
		dedup = Hash(row.Line)
	}
	return record{
		Labels:   row.Labels,
		dedup:    dedup,
		approval: cmp.Or(Hash(row.Approval), dedup),
		session:  Hash(row.Session),
		asked:    row.AskedAt,
		latency:  row.LatencyMS,
		delay:    row.DelayMS,
		mega:     row.Segments >= risk.MegaChainSegments,
	}
}

// A tally is a report in the making.
type tally struct {
	Report
	since     time.Time
	seen      map[uint64]struct{} // dedup keys
	answered  map[uint64]bool     // by approval
	sessions  map[uint64]int      // asks
	days      map[int64]int
	hits      map[uint64]struct{} // hashes of a session with a tool and a rule
	repeating map[uint64]bool     // the sessions with one hit twice
}

func newTally(since time.Time) *tally {
	return &tally{
		Report: Report{
			OK:            true,
			SchemaVersion: ledger.SchemaVersion,
			ByTool:        map[string]*Tool{},
			ByAction:      Counts{},
			ByDay:         Counts{},
			ByDecision:    Counts{},
			ByMode:        Counts{},
			ByOutcome:     Counts{},
			ByProvider:    Counts{},
			ByReason:      Counts{},
			ByScope:       Counts{},
			ByRule:        Counts{},
		},
		since:     since.Truncate(time.Millisecond),
		seen:      map[uint64]struct{}{},
		answered:  map[uint64]bool{},
		sessions:  map[uint64]int{},
		days:      map[int64]int{},
		hits:      map[uint64]struct{}{},
		repeating: map[uint64]bool{},
	}
}

// isNew adds a key to a set with one lookup, and reports whether the set lacked it.
func isNew(set map[uint64]struct{}, key uint64) bool {
	before := len(set)
	set[key] = struct{}{}
	return len(set) > before
}

func (t *tally) add(r record) {
	if r.asked.Before(t.since) || !isNew(t.seen, r.dedup) {
		return
	}
	answered, known := t.answered[r.approval]
	if !answered {
		t.answered[r.approval] = r.Event == ledger.Answered
	}
	if !known && r.session != 0 {
		t.sessions[r.session]++
	}
	if !known && !r.asked.IsZero() {
		t.days[r.asked.UnixMilli()/dayMS]++
	}
	if r.Event != ledger.Answered {
		return
	}
	t.ByAction.add(r.Action)
	t.ByDecision.add(r.Decision)
	t.ByMode.add(r.Mode)
	t.ByOutcome.add(r.Outcome)
	t.ByProvider.add(r.Provider)
	t.ByReason.add(r.Reason)
	t.ByScope.add(r.Scope)
	t.ByRule.add(r.Rule)
	t.Latency.add(r.latency)
	t.DisplayDelay.add(r.delay)
	if r.mega {
		t.MegaChains++
	}
	if r.Tool != "" {
		t.addToTool(&r)
	}
}

func (t *tally) addToTool(r *record) {
	tool := t.ByTool[r.Tool]
	if tool == nil {
		tool = &Tool{ByMode: Counts{}, ByOutcome: Counts{}, repeats: map[uint64]bool{}}
		t.ByTool[r.Tool] = tool
	}
	tool.Total++
	tool.ByMode.add(r.Mode)
	tool.ByOutcome.add(r.Outcome)
	tool.Latency.add(r.latency)
	tool.DisplayDelay.add(r.delay)
	if r.mega {
		tool.MegaChains++
	}
	if r.session == 0 {
		return
	}
	hit := r.session ^ maphash.Comparable(seed, [2]string{r.Tool, r.Rule})
	repeated := !isNew(t.hits, hit)
	tool.repeats[r.session] = tool.repeats[r.session] || repeated
	if repeated {
		t.repeating[r.session] = true
	}
}

func (t *tally) report() *Report {
	r := t.Report
	for _, n := range r.ByDecision {
		r.TerminalRecords += n
	}
	r.Asks = len(t.answered)
	r.Unanswered = r.Asks - countTrue(t.answered)
	for day, n := range t.days {
		r.ByDay[time.UnixMilli(day*dayMS).UTC().Format(time.DateOnly)] = n
	}
	r.AsksPerSession = t.perSession()
	r.DuplicateRate = share(len(t.repeating), len(t.sessions))
	r.Latency.finish()
	r.DisplayDelay.finish()
	for _, tool := range r.ByTool {
		tool.DuplicateRate = share(countTrue(tool.repeats), len(tool.repeats))
		tool.Latency.finish()
		tool.DisplayDelay.finish()
	}
	return &r
}

func countTrue(flags map[uint64]bool) (n int) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

func (t *tally) perSession() PerSession {
	if len(t.sessions) == 0 {
		return PerSession{}
	}
	var sum, most int
	for _, asks := range t.sessions {
		sum += asks
		most = max(most, asks)
	}
	average := round(float64(sum)/float64(len(t.sessions)), 2)
	return PerSession{Average: &average, Maximum: &most, Sessions: len(t.sessions)}
}
