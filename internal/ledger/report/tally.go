package report

import (
	"sync"
	"time"

	"approvalbot/internal/ledger"
)

const dayMS = 24 * 60 * 60 * 1000

// A tally gathers records. It does the least it can for each, and the rest once.
type tally struct {
	malformed int
	seen      map[uint64]struct{} // dedup keys
	answered  map[uint64]bool     // by approval
	sessions  map[uint64]int      // asks
	days      map[int64]int
	groups    map[*kind]*group
	subjects  map[subject]int32
	hits      map[hit]int32
}

// A group is the answered rows of one kind.
type group struct {
	rows           int
	subject        int32
	latency, delay []int64
}

// A subject is a tool with a rule; a hit is one session's use of it.
type subject struct{ tool, rule string }

type hit struct {
	session uint64
	subject int32
}

func newTally() *tally {
	return &tally{
		seen:     map[uint64]struct{}{},
		answered: map[uint64]bool{},
		sessions: map[uint64]int{},
		days:     map[int64]int{},
		groups:   map[*kind]*group{},
		subjects: map[subject]int32{},
		hits:     map[hit]int32{},
	}
}

func (t *tally) add(r *record) {
	before := len(t.seen)
	t.seen[r.dedup] = struct{}{}
	if len(t.seen) == before { // a repeat, found with one lookup
		return
	}
	answered, known := t.answered[r.approval]
	if !answered {
		t.answered[r.approval] = r.kind != nil
	}
	if !known && r.session != 0 {
		t.sessions[r.session]++
	}
	if !known && r.asked != 0 {
		t.days[r.asked/dayMS]++
	}
	if r.kind == nil {
		return
	}
	g := t.groups[r.kind]
	if g == nil {
		s := subject{tool: r.kind.labels[toolLabel], rule: r.kind.labels[ruleLabel]}
		if _, ok := t.subjects[s]; !ok {
			t.subjects[s] = int32(len(t.subjects))
		}
		g = &group{subject: t.subjects[s]}
		t.groups[r.kind] = g
	}
	g.rows++
	if r.latency >= 0 {
		g.latency = append(g.latency, r.latency)
	}
	if r.delay >= 0 {
		g.delay = append(g.delay, r.delay)
	}
	if r.session != 0 && r.kind.labels[toolLabel] != "" {
		t.hits[hit{session: r.session, subject: g.subject}]++
	}
}

func (t *tally) report() *Report {
	r := &Report{
		OK:            true,
		SchemaVersion: ledger.SchemaVersion,
		Malformed:     t.malformed,
		Asks:          len(t.answered),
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
	}
	for k, g := range t.groups {
		r.addGroup(k, g)
	}
	for _, n := range r.ByDecision {
		r.TerminalRecords += n
	}
	for _, answered := range t.answered {
		if !answered {
			r.Unanswered++
		}
	}
	for day, n := range t.days {
		r.ByDay[time.UnixMilli(day*dayMS).UTC().Format(time.DateOnly)] = n
	}
	r.AsksPerSession = t.perSession()
	t.duplicates(r)
	var sorting sync.WaitGroup
	sorting.Go(r.Latency.finish)
	sorting.Go(r.DisplayDelay.finish)
	for _, tool := range r.ByTool {
		tool.Latency.finish()
		tool.DisplayDelay.finish()
	}
	sorting.Wait()
	return r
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

func (r *Report) addGroup(k *kind, g *group) {
	r.ByAction.add(k.labels[actionLabel], g.rows)
	r.ByDecision.add(k.labels[decisionLabel], g.rows)
	r.ByReason.add(k.labels[reasonLabel], g.rows)
	r.ByProvider.add(k.labels[providerLabel], g.rows)
	r.ByRule.add(k.labels[ruleLabel], g.rows)
	r.ByOutcome.add(k.labels[outcomeLabel], g.rows)
	r.ByMode.add(k.labels[modeLabel], g.rows)
	r.ByScope.add(k.labels[scopeLabel], g.rows)
	mega := 0
	if k.mega {
		mega = g.rows
	}
	r.MegaChains += mega
	r.Latency.add(g.latency)
	r.DisplayDelay.add(g.delay)

	name := k.labels[toolLabel]
	if name == "" {
		return
	}
	if r.ByTool[name] == nil {
		r.ByTool[name] = &Tool{ByMode: Counts{}, ByOutcome: Counts{}}
	}
	tool := r.ByTool[name]
	tool.Total += g.rows
	tool.MegaChains += mega
	tool.ByMode.add(k.labels[modeLabel], g.rows)
	tool.ByOutcome.add(k.labels[outcomeLabel], g.rows)
	tool.Latency.add(g.latency)
	tool.DisplayDelay.add(g.delay)
}

// duplicates sets the share of sessions that hit one tool and rule more than once.
func (t *tally) duplicates(r *Report) {
	tools := make([]*Tool, len(t.subjects))
	for s, i := range t.subjects {
		tools[i] = r.ByTool[s.tool]
	}
	type use struct {
		session uint64
		tool    *Tool
	}
	repeats := make(map[use]bool, len(t.hits))
	repeating := map[uint64]struct{}{}
	for h, n := range t.hits {
		u := use{session: h.session, tool: tools[h.subject]}
		repeats[u] = repeats[u] || n > 1
		if n > 1 {
			repeating[h.session] = struct{}{}
		}
	}
	used := map[*Tool]int{}
	repeated := map[*Tool]int{}
	for u, twice := range repeats {
		used[u.tool]++
		if twice {
			repeated[u.tool]++
		}
	}
	for tool, n := range used {
		tool.DuplicateRate = share(repeated[tool], n)
	}
	r.DuplicateRate = share(len(repeating), len(t.sessions))
}
