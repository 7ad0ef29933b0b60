package report_test

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
	. "approvalbot/test/kit"
)

func drawRow(t *rapid.T) ledger.Row {
	pick := func(labels ...string) string { return rapid.SampledFrom(labels).Draw(t, "label") }
	n := rapid.IntRange(0, 30).Draw(t, "approval")
	row := ledger.Row{Event: pick(ledger.Asked, ledger.Answered, ledger.Answered), ApprovalRef: fmt.Sprint("a", n), SessionRef: fmt.Sprint("s", n%7),
		AskedAt: fmt.Sprintf("2026-03-%02dT09:00:00.000Z", 1+n%5), Tool: pick("bash", "mcp", ""), Rule: pick("", "network"), Provider: pick("claude", "codex"),
		Mode: pick("auto", "interactive"), Segments: rapid.IntRange(3, 6).Draw(t, "segments")}
	if row.Dedup = row.ApprovalRef + row.Event; row.Event == ledger.Answered {
		row.Outcome, row.Decision = pick("deny", "abort"), pick("deny", "invalidated")
		row.Scope = pick("", "exact", "similar", "edits")
		row.LatencyMS = rapid.Ptr(rapid.Int64Range(0, 1e6), true).Draw(t, "latency")
		row.DisplayDelayMS = rapid.Ptr(rapid.Int64Range(0, 900), true).Draw(t, "delay")
	}
	return row
}

func countBy(rows []ledger.Row, label func(ledger.Row) string) report.Counts {
	counts := report.Counts{}
	for _, row := range rows {
		counts[label(row)]++
	}
	delete(counts, "")
	return counts
}

func naiveTimes(rows []ledger.Row, field func(ledger.Row) *int64) string {
	var all []int64
	for _, row := range rows {
		if ms := field(row); ms != nil {
			all = append(all, *ms)
		}
	}
	if slices.Sort(all); len(all) == 0 {
		return "none"
	}
	rank := func(p float64) int64 { return all[int(math.Ceil(p*float64(len(all))/100))-1] }
	return fmt.Sprint(len(all), rank(50), rank(95), rank(99), rank(100))
}

func times(t report.Times) string {
	if t.Count == 0 {
		return "none"
	}
	return fmt.Sprint(t.Count, *t.P50, *t.P95, *t.P99, *t.Maximum)
}

// naive gives the figures that the whole report and each tool have in common.
func naive(answered []ledger.Row, sessions int) string {
	repeating, mega := map[string]bool{}, 0
	for i, a := range answered {
		for _, b := range answered[:i] {
			if a.Tool != "" && a.SessionRef == b.SessionRef && a.Tool == b.Tool && a.Rule == b.Rule {
				repeating[a.SessionRef] = true
			}
		}
		if a.Segments >= 5 {
			mega++
		}
	}
	return fmt.Sprintf("%v %v %v %v %v %v %.4f", len(answered), mega,
		countBy(answered, func(r ledger.Row) string { return r.Mode }), countBy(answered, func(r ledger.Row) string { return r.Outcome }),
		naiveTimes(answered, func(r ledger.Row) *int64 { return r.LatencyMS }), naiveTimes(answered, func(r ledger.Row) *int64 { return r.DisplayDelayMS }),
		float64(len(repeating))/float64(max(1, sessions)))
}

func TestReportAgreesWithANaiveReference(t *testing.T) {
	dir := ledger.Directory(TempDir(t))
	session := func(r ledger.Row) string { return r.SessionRef }
	Property(t, "200", func(t *rapid.T) {
		since := time.Date(2026, 3, rapid.IntRange(1, 3).Draw(t, "since"), 0, 0, 0, 0, time.UTC)
		var text strings.Builder
		var rows, asks, answered []ledger.Row
		malformed := 0
		for _, row := range rapid.SliceOfN(rapid.Custom(drawRow), 0, 80).Draw(t, "rows") {
			line := string(Must(json.Marshal(row)))
			after := rapid.SampledFrom([]string{"\n", "\r\n", "\n \n", "\n[]\n", "\n" + line[:40] + "\n", "\n{\"a\":\"\xff\"}\n", strings.Repeat(" ", 30_000) + "\n"}).Draw(t, "after")
			if text.WriteString(line + after); strings.TrimSpace(after) != "" {
				malformed++
			}
			if row.AskedAt < ledger.Time(since) || slices.ContainsFunc(rows, func(r ledger.Row) bool { return r.Dedup == row.Dedup }) {
				continue
			}
			if rows = append(rows, row); row.Event == ledger.Answered {
				answered = append(answered, row)
			}
			if !slices.ContainsFunc(asks, func(r ledger.Row) bool { return r.ApprovalRef == row.ApprovalRef }) {
				asks = append(asks, row)
			}
		}
		Write(filepath.Join(dir, "approval-audit.jsonl"), text.String())
		r := Must(report.Summarise(dir, report.Options{Since: since}))
		same := func(got, want string) {
			if got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
		const common = "%v %v %v %v %v %v %.4f"
		same(fmt.Sprintf(common, r.TerminalRecords, r.MegaChains, r.ByMode, r.ByOutcome, times(r.Latency), times(r.DisplayDelay), r.DuplicateRate),
			naive(answered, len(countBy(asks, session))))
		tools := countBy(answered, func(r ledger.Row) string { return r.Tool })
		same(fmt.Sprint(r.Asks, r.Unanswered, r.Malformed, r.AsksPerSession.Sessions, len(r.ByTool), r.ByRule, r.ByProvider, r.ByDay),
			fmt.Sprint(len(asks), len(asks)-len(answered), malformed, len(countBy(asks, session)), len(tools), countBy(answered, func(r ledger.Row) string { return r.Rule }),
				countBy(answered, func(r ledger.Row) string { return r.Provider }), countBy(asks, func(r ledger.Row) string { return r.AskedAt[:10] })))
		same(fmt.Sprint(r.ByScope), fmt.Sprint(countBy(answered, func(r ledger.Row) string { return r.Scope })))
		for name, tool := range r.ByTool {
			own := slices.DeleteFunc(slices.Clone(answered), func(r ledger.Row) bool { return r.Tool != name })
			same(fmt.Sprintf(common, tool.Total, tool.MegaChains, tool.ByMode, tool.ByOutcome, times(tool.Latency), times(tool.DisplayDelay), tool.DuplicateRate),
				naive(own, len(countBy(own, session))))
		}
	})
}
