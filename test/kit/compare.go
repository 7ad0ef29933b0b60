package kit

import (
	"testing"
	"time"
)

// Compare times a baseline and a subject in turn, so that both meet the same
// load, and reports each with their ratio. prepare is not timed.
func Compare(b *testing.B, prepare, baseline, subject func()) {
	var base, ours time.Duration
	for b.Loop() {
		prepare()
		start := time.Now()
		baseline()
		base += time.Since(start)
		start = time.Now()
		subject()
		ours += time.Since(start)
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(base)/float64(b.N), "baseline-ns/op")
	b.ReportMetric(float64(ours)/float64(base), "×baseline")
}
