package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const metricPrefix = "approvalbot_"

// metrics builds Prometheus's text format. Its label values have passed Label, so none needs escaping.
type metrics struct{ strings.Builder }

// Prometheus returns the report in Prometheus's text format. Counts are gauges, since
// the retention and Since can lower them. Days are left out: each would be a new series.
func (r *Report) Prometheus() string {
	var m metrics
	m.gauge("asks", "Requests that were asked.", float64(r.Asks))
	m.gauge("answered", "Requests that have ended.", float64(r.TerminalRecords))
	m.gauge("unanswered", "Requests with no ending yet.", float64(r.Unanswered))
	m.gauge("malformed_records", "Lines of the ledger that are no row.", float64(r.Malformed))
	m.gauge("mega_chains", "Ended requests of five or more commands.", float64(r.MegaChains))
	m.gauge("sessions", "Sessions that have asked.", float64(r.AsksPerSession.Sessions))
	m.gauge("duplicate_ratio", "The share of sessions that repeat a tool and rule.", r.DuplicateRate)
	m.answeredBy("action", r.ByAction)
	m.answeredBy("decision", r.ByDecision)
	m.answeredBy("mode", r.ByMode)
	m.answeredBy("outcome", r.ByOutcome)
	m.answeredBy("provider", r.ByProvider)
	m.answeredBy("reason", r.ByReason)
	m.answeredBy("rule", r.ByRule)
	m.answeredBy("scope", r.ByScope)
	m.answeredBy("tool", r.toolTotals())
	m.summary("latency_seconds", "The time from an ask to its ending.", r.Latency)
	m.summary("display_delay_seconds", "The time from an ask to its card.", r.DisplayDelay)
	return m.String()
}

func (m *metrics) declare(name, kind, help string) {
	fmt.Fprintf(&m.Builder, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n", metricPrefix+name, help, kind)
}

func (m *metrics) sample(series string, value float64) {
	fmt.Fprintf(&m.Builder, "%s %.15g\n", metricPrefix+series, value)
}

func (m *metrics) gauge(name, help string, value float64) {
	m.declare(name, "gauge", help)
	m.sample(name, value)
}

func (m *metrics) answeredBy(label string, counts Counts) {
	name := "answered_by_" + label
	m.declare(name, "gauge", "Requests that have ended, by "+label+".")
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		m.sample(fmt.Sprintf("%s{%s=%q}", name, label, value), float64(counts[value]))
	}
}

func (m *metrics) summary(name, help string, t Times) {
	m.declare(name, "summary", help)
	quantile := func(q string, ms *int64) {
		if ms != nil {
			m.sample(fmt.Sprintf("%s{quantile=%q}", name, q), float64(*ms)/1000)
		}
	}
	quantile("0.5", t.P50)
	quantile("0.95", t.P95)
	quantile("0.99", t.P99)
	quantile("1", t.Maximum)
	m.sample(name+"_sum", t.sum/1000)
	m.sample(name+"_count", float64(t.Count))
}
