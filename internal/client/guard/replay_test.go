package guard_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/inspect/ruling"
	. "approvalbot/test/kit"
)

type recordedCall struct {
	Directory   string `json:"cwd"`
	Command     string `json:"command"`
	Destructive bool   `json:"destructive"`
}

func recordedCalls(b *testing.B, corpus string) (calls []recordedCall) {
	for line := range bytes.Lines(Shared(b, "corpus/"+corpus)) {
		var call recordedCall
		Check(json.Unmarshal(line, &call))
		calls = append(calls, call)
	}
	return calls
}

// BenchmarkReplay judges real shell calls, each in an empty project where it was made.
func BenchmarkReplay(b *testing.B) {
	for layout, start := range map[string]func(shop){
		"no-repository": func(shop) {},
		"repository":    func(s shop) { s.git("init -q -b main", "commit -qm Start --allow-empty") },
	} {
		b.Run(layout, func(b *testing.B) {
			home := TempDir(b)
			b.Setenv("HOME", home)
			calls := recordedCalls(b, "agent-commands.jsonl")
			moved := strings.NewReplacer("/Users/", home+"/Users/", "/home/", home+"/home/")
			for b.Loop() {
				held := 0
				for _, call := range calls {
					s := shop{home: home, root: home + call.Directory}
					if _, err := os.Stat(s.root); err != nil {
						Check(os.MkdirAll(s.root, 0o700))
						start(s)
					}
					if got := s.weigh(s.bash(moved.Replace(call.Command))); got.Verdict == ruling.Ask {
						held++
					}
				}
				b.ReportMetric(100*float64(held)/float64(len(calls)), "%held")
			}
		})
	}
}

// BenchmarkOtherGuards judges the commands that other guards block, and those that they call safe, in a project with unsaved work.
func BenchmarkOtherGuards(b *testing.B) {
	s := newShop(b)
	calls := recordedCalls(b, "destructive.jsonl")
	for b.Loop() {
		all, stopped := map[bool]float64{}, map[bool]float64{}
		for _, call := range calls {
			all[call.Destructive]++
			if s.weigh(s.bash(call.Command)).Verdict != ruling.Pass {
				stopped[call.Destructive]++
			}
		}
		b.ReportMetric(100*stopped[true]/all[true], "%of-blocked")
		b.ReportMetric(100*stopped[false]/all[false], "%of-safe")
	}
}
