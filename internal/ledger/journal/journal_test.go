package journal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	. "approvalbot/test/kit"
)

// start opens the journal as a new run of the daemon does.
func start(t *testing.T, dataDir string) *journal.Journal {
	l := ledger.New(dataDir, Must(ledger.EnsureKey(dataDir)), ledger.Options{})
	t.Cleanup(l.Close)
	j := Must(journal.Open(dataDir, l, zerolog.Nop()))
	t.Cleanup(j.Close)
	return j
}

func TestRecoverGivesEachRequestTwoRows(t *testing.T) {
	asked := AskedRow(1)
	asked.AskedAt = ledger.Time(time.Now())
	denied := ledger.Ending{Outcome: "deny", Decision: "denied", Reason: "operator"}
	card := journal.Place{Chat: 7, Message: 3}
	for _, c := range []struct {
		name       string
		beforeStop func(j *journal.Journal, file string)
		want       ledger.Ending
	}{
		{"open", func(*journal.Journal, string) {}, ledger.Shutdown},
		{"torn", func(_ *journal.Journal, file string) { Write(file, Read(file)+`{"row":{"act`) }, ledger.Shutdown},
		{"answered", func(j *journal.Journal, _ string) { j.Record("id", asked.Answer(denied, time.Now(), time.Now())) }, denied},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := TempDir(t)
			j := start(t, dir)
			j.Record("id", asked)
			j.Posted("id", card)
			c.beforeStop(j, filepath.Join(dir, "open-requests", "id"))
			want := []journal.Leftover{{ID: "id", Cards: []journal.Place{card}, Ending: c.want}}
			for range 2 {
				Equal(t, "leftovers", fmt.Sprint(start(t, dir).Recover()), fmt.Sprint(want))
				rows := Read(ledger.Directory(dir), "approval-audit.jsonl")
				Equal(t, "rows", strings.Count(rows, "\n"), 2)
				Contains(t, rows, `"reason":"`+c.want.Reason, `"displayed_at"`)
			}
			j.Done("id")
			Equal(t, "files", len(Must(os.ReadDir(filepath.Join(dir, "open-requests")))), 0)
		})
	}
}

func TestHereOutlivesARestart(t *testing.T) {
	dir := TempDir(t)
	for _, stays := range [][]journal.Stay{nil, {{By: 1}}, {{By: 1, Host: "laptop"}, {By: 2}}, nil} {
		start(t, dir).SetStays(stays)
		Equal(t, "the same stays", slices.Equal(start(t, dir).Stays(), stays), true)
	}
}

func TestADamagedHerePutsNobodyAnywhere(t *testing.T) {
	for text, stays := range map[string]int{
		"": 0, "junk": 0, "\x00\x00": 0, `[{"by":1,"until":"20`: 0, "[{}]": 0, "[null]": 0, `[{"by":1,"untyl":"2026-03-01T09:00:00Z"}]`: 0,
		"2026-03-01T09:00:00Z\n": 1, "\uFEFF[{\"by\":0}]\r\n": 1,
	} {
		dir := TempDir(t)
		Write(filepath.Join(dir, "here"), text)
		j := start(t, dir)
		Equal(t, text, len(j.Stays()), stays)
		Equal(t, text+" is named", strings.Contains(fmt.Sprint(j.Damage()), "here is damaged"), stays == 0)
	}
}
