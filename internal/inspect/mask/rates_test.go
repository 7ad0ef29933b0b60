package mask_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	corpusDir = flag.String("corpus", "../../../../shared/corpus", "the folder of the corpora that rates are measured on")
	listRows  = flag.Bool("rows", false, "list the rows that count against a rate")
)

// A row is one line of a corpus. Its command is only ever read as text.
type row struct {
	Command string `json:"command"`
	Secret  string `json:"secret"`
}

// readCorpus skips the test if the corpus, which is other people's data, is not at hand.
func readCorpus(t *testing.T, name string) []row {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(*corpusDir, name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no %s; name its folder with -corpus", name)
	}
	if err != nil {
		t.Fatal(err)
	}
	var rows []row
	for line := range strings.Lines(string(data)) {
		var r row
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, r)
	}
	return rows
}

func checkRate(t *testing.T, what string, count, total int, mostPercent float64) {
	t.Helper()
	percent := 100 * float64(count) / float64(total)
	t.Logf("%s: %d of %d, %.2f%%", what, count, total, percent)
	if total == 0 || percent > mostPercent {
		t.Errorf("%s: got %.2f%%, want at most %.2f%%", what, percent, mostPercent)
	}
}

func TestRateOfMasksOnAgentCommands(t *testing.T) {
	rows := readCorpus(t, "agent-commands.jsonl")
	masked, withheld := 0, 0
	for i, r := range rows {
		masks := masksOf(r.Command)
		if len(masks.Spans) > 0 {
			masked++
		}
		if masks.HidesCode {
			withheld++
		}
		if *listRows {
			for _, s := range masks.Spans {
				lead := r.Command[max(0, s.Start-60):s.Start]
				t.Logf("row %d, hides code %t: %q, then %q", i+1, masks.HidesCode, lead, r.Command[s.Start:s.End])
			}
		}
	}
	checkRate(t, "commands with a mask", masked, len(rows), 0.15)
	checkRate(t, "commands that lose Allow", withheld, len(rows), 0.02)
}

func TestRateOfCredentialsShown(t *testing.T) {
	rows := readCorpus(t, "credentials.jsonl")
	missed := 0
	for _, r := range rows {
		text, _ := shown(r.Command)
		if !strings.Contains(text, r.Secret) {
			continue
		}
		missed++
		if *listRows {
			t.Log(text)
		}
	}
	checkRate(t, "credentials shown", missed, len(rows), 15)
}
