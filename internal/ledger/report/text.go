package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Columns of the text report, which fits 80.
const (
	labelWidth = 22
	barWidth   = 36
	daysShown  = 7
)

// ANSI styles.
const (
	bold = "1"
	cyan = "36"
)

// page builds the text report.
type page struct {
	strings.Builder
	colour bool
}

type bar struct {
	label string
	n     int
}

// Text returns the report for people.
func (r *Report) Text(colour bool) string {
	p := &page{colour: colour}
	p.heading("Approvals")
	fmt.Fprintf(&p.Builder, "  %d asked, %d answered, %d still open\n", r.Asks, r.TerminalRecords, r.Unanswered)
	if s := r.AsksPerSession; s.Sessions > 0 {
		fmt.Fprintf(&p.Builder, "  Sessions: %d, with %.1f asks on average and %d at most\n", s.Sessions, *s.Average, *s.Maximum)
		fmt.Fprintf(&p.Builder, "  Sessions that repeat a tool and rule: %.0f%%. Mega-chains: %d\n", 100*r.DuplicateRate, r.MegaChains)
	}
	if r.Malformed > 0 {
		fmt.Fprintf(&p.Builder, "  Malformed lines, ignored: %d\n", r.Malformed)
	}
	p.chart(r.ByDay.calendar())
	p.bars("Outcomes", r.ByOutcome.ranked())
	p.bars("Decisions", r.ByDecision.ranked())
	p.bars("Reasons", r.ByReason.ranked())
	p.bars("Grants, given and used", r.ByScope.ranked())
	p.bars("Waiting times", r.Latency.histogram())
	p.times("To an answer", r.Latency)
	p.times("To the card", r.DisplayDelay)
	p.bars("Asks a day (UTC, latest days with asks)", r.ByDay.latest())
	p.bars("Providers", r.ByProvider.ranked())
	p.bars("Gravest risk hints", r.ByRule.ranked())
	p.tools(r.ByTool, r.toolTotals())
	return p.String()
}

func (p *page) styled(code, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p *page) heading(title string) {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.WriteString(p.styled(bold, title) + "\n")
}

func clip(label string) string {
	if len(label) > labelWidth {
		return label[:labelWidth-1] + "~"
	}
	return label
}

func (p *page) bars(title string, rows []bar) {
	var most, sum int
	for _, row := range rows {
		most = max(most, row.n)
		sum += row.n
	}
	if sum == 0 {
		return
	}
	p.heading(title)
	for _, row := range rows {
		line := fmt.Sprintf("  %-*s %9d %4.0f%%", labelWidth, clip(row.label), row.n, 100*float64(row.n)/float64(sum))
		if row.n > 0 {
			line += " " + p.styled(cyan, strings.Repeat("█", max(1, row.n*barWidth/most)))
		}
		p.WriteString(line + "\n")
	}
}

func (p *page) times(title string, t Times) {
	if t.Count > 0 {
		fmt.Fprintf(&p.Builder, "  %-*s p50 %-8s p95 %-8s p99 %-8s max %s\n", labelWidth, title, duration(t.P50), duration(t.P95), duration(t.P99), duration(t.Maximum))
	}
}

func (p *page) tools(tools map[string]*Tool, totals Counts) {
	if len(tools) == 0 {
		return
	}
	const format = "%-*s %8v %8v %8v %8s %8s %8s"
	p.heading(fmt.Sprintf(format, labelWidth+2, "Tools", "asks", "allowed", "denied", "p50", "p95", "repeats"))
	for _, row := range totals.ranked() {
		t := tools[row.label]
		allowed := t.ByOutcome["allow-once"] + t.ByOutcome["allow-with-scope"] + t.ByOutcome["auto-allow"]
		fmt.Fprintf(&p.Builder, "  "+format+"\n", labelWidth, clip(row.label), t.Total, allowed, t.ByOutcome["deny"],
			duration(t.Latency.P50), duration(t.Latency.P95), fmt.Sprintf("%.0f%%", 100*t.DuplicateRate))
	}
}

func duration(ms *int64) string {
	switch {
	case ms == nil:
		return "-"
	case *ms < 1000:
		return fmt.Sprintf("%dms", *ms)
	case *ms < 120_000:
		return fmt.Sprintf("%.1fs", float64(*ms)/1000)
	case *ms < 7_200_000:
		return fmt.Sprintf("%.1fm", float64(*ms)/60_000)
	}
	return fmt.Sprintf("%.3gh", float64(*ms)/3_600_000)
}

func (c Counts) ranked() (rows []bar) {
	for label, n := range c {
		rows = append(rows, bar{label: label, n: n})
	}
	slices.SortFunc(rows, func(a, b bar) int { return cmp.Or(b.n-a.n, strings.Compare(a.label, b.label)) })
	return rows
}

func (c Counts) latest() (rows []bar) {
	days := slices.Sorted(maps.Keys(c))
	for _, day := range days[max(0, len(days)-daysShown):] {
		rows = append(rows, bar{label: day, n: c[day]})
	}
	return rows
}

func (t Times) histogram() (rows []bar) {
	steps := []struct {
		label string
		limit time.Duration
	}{
		{"under 5s", 5 * time.Second},
		{"5s to 30s", 30 * time.Second},
		{"30s to 2m", 2 * time.Minute},
		{"2m to 10m", 10 * time.Minute},
	}
	counted := 0
	for _, step := range steps {
		below, _ := slices.BinarySearch(t.sorted, step.limit.Milliseconds())
		rows = append(rows, bar{label: step.label, n: below - counted})
		counted = below
	}
	return append(rows, bar{label: "10m or more", n: t.Count - counted})
}
