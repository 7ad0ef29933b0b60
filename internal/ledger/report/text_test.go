package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{
		"allow-once":                        "allow-once",
		"mcp:a.b_c":                         "mcp:a.b_c",
		"":                                  "",
		"-rf":                               "",
		"two words":                         "",
		"a\x1b[0m":                          "",
		strings.Repeat("x", maxLabel+1):     "",
		"sha256:" + strings.Repeat("a", 64): "other",
	} {
		if got := Label(text); got != want {
			t.Errorf("Label(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWaitOnALimitCountsInTheLongerBar(t *testing.T) {
	var waits Times
	waits.sorted = []int64{600_000, 5000, 4999, 5000, 119_999}
	waits.finish()
	const want = "[{under 5s 1} {5s to 30s 2} {30s to 2m 1} {2m to 10m 0} {10m or more 1}]"
	if got := fmt.Sprint(waits.histogram()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyWholeObjectsAreRows(t *testing.T) {
	for line, want := range map[string]bool{
		`{"event":"asked"}`: true,
		`{"event":"é\n"}`:   true,
		`{"event":"\q"}`:    false,
		"{\"a\":\"\xff\"}":  false,
		`{"event":"ask`:     false,
		`[{}]`:              false,
		`null`:              false,
	} {
		if got := newParser().parse([]byte(line)) != nil; got != want {
			t.Errorf("%q is a row: got %v, want %v", line, got, want)
		}
	}
}

func TestChartShowsQuietDaysAndSmallOnes(t *testing.T) {
	var p page
	p.chart(Counts{"2026-02-27": 100, "2026-03-01": 1, "2026-03-02": 50}.calendar())
	const want = `Asks by day (UTC), 2026-02-27 to 2026-03-02
  100 │ █
      │ █     ▄
      │ █   ▁ █
    0 └────────
`
	if got := p.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := len(Counts{"2020-01-01": 1, "2026-03-02": 1}.calendar()); got != chartDays {
		t.Errorf("a long ledger charts %d days, want %d", got, chartDays)
	}
}

func TestPrometheus(t *testing.T) {
	r := Report{Asks: 3_000_000, ByDecision: Counts{"deny": 1, "allow": 2}}
	r.Latency.sorted = []int64{1500, 250}
	r.Latency.finish()
	got := r.Prometheus()
	for _, want := range []string{
		"# TYPE approvalbot_asks gauge\napprovalbot_asks 3000000\n",
		"approvalbot_answered_by_decision{decision=\"allow\"} 2\napprovalbot_answered_by_decision{decision=\"deny\"} 1\n",
		"approvalbot_latency_seconds{quantile=\"0.5\"} 0.25\n",
		"approvalbot_latency_seconds_sum 1.75\napprovalbot_latency_seconds_count 2\n",
		"# TYPE approvalbot_display_delay_seconds summary\napprovalbot_display_delay_seconds_sum 0\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
