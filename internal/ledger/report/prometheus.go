package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const metricPrefix = "approvalbot_"

// Metrics builds Prometheus's text format.
type Metrics struct{ strings.Builder }

// Prometheus returns the report in Prometheus's text format. Counts are gauges, since
// the retention and Since can lower them. Days are left out: each would be a new series.
func (r *Report) Prometheus() string {
	var m Metrics
	m.Gauge("asks", "Requests that were asked.", float64(r.Asks))
	m.Gauge("answered", "Requests that have ended.", float64(r.TerminalRecords))
	m.Gauge("unanswered", "Requests with no ending yet.", float64(r.Unanswered))
	m.Gauge("malformed_records", "Lines of the ledger that are no row.", float64(r.Malformed))
	m.Gauge("mega_chains", "Ended requests of five or more commands.", float64(r.MegaChains))
	m.Gauge("sessions", "Sessions that have asked.", float64(r.AsksPerSession.Sessions))
	m.Gauge("duplicate_ratio", "The share of sessions that repeat a tool and rule.", r.DuplicateRate)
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

func (m *Metrics) declare(name, kind, help string) {
	fmt.Fprintf(&m.Builder, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n", metricPrefix+name, help, kind)
}

func (m *Metrics) sample(series string, value float64) {
	fmt.Fprintf(&m.Builder, "%s %.15g\n", metricPrefix+series, value)
}

// Gauge adds a metric with one value.
func (m *Metrics) Gauge(name, help string, value float64) {
	m.declare(name, "gauge", help)
	m.sample(name, value)
}

func (m *Metrics) answeredBy(label string, counts Counts) {
	name := "answered_by_" + label
	m.Family(name, "Requests that have ended, by "+label+".")
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		m.Labelled(name, float64(counts[value]), label, value)
	}
}

func (m *Metrics) summary(name, help string, t Times) {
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

// Family declares a gauge whose values Labelled adds.
func (m *Metrics) Family(name, help string) { m.declare(name, "gauge", help) }

// Labelled adds a value. Each label's name is followed by its value, which must be plain ASCII.
func (m *Metrics) Labelled(name string, value float64, labels ...string) {
	var pairs []string
	for pair := range slices.Chunk(labels, 2) {
		pairs = append(pairs, fmt.Sprintf("%s=%q", pair[0], pair[1]))
	}
	m.sample(name+"{"+strings.Join(pairs, ",")+"}", value)
}

// Flag adds a gauge that is 1 or 0.
func (m *Metrics) Flag(name, help string, isSet bool) { m.Gauge(name, help, Bit(isSet)) }

// Bit returns 1 for true, and otherwise 0.
func Bit(isSet bool) float64 {
	if isSet {
		return 1
	}
	return 0
}
