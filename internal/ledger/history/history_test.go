package history_test

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/history"
	"approvalbot/internal/ledger/names"
	"approvalbot/test/kit"
)

var key = fingerprint.NewKey()

func day(n int) time.Time { return time.Date(2026, 3, n, 9, 0, 0, 0, time.UTC) }

// asked returns an ask of day n, whose tool is "t" and that number.
func asked(n int, host string) ledger.Row {
	return ledger.Row{
		Event: ledger.Asked, ApprovalRef: fmt.Sprint(n), AskedAt: ledger.Time(day(n)), Provider: "exec", Tool: fmt.Sprint("t", n),
		HostRef: names.HostRef(key, host), CodeRef: names.CodeRef(key, fmt.Sprintf("k%012d", n)),
	}
}

func answered(row ledger.Row, decision string, ids ...int64) ledger.Row {
	row = row.Answer(ledger.Ending{Decision: decision}, day(9), time.Time{})
	for _, id := range ids {
		row.ActorRefs = append(row.ActorRefs, names.ActorRef(key, id))
	}
	return row
}

func lines(rows ...ledger.Row) string {
	var text strings.Builder
	for _, row := range rows {
		text.Write(kit.Must(json.Marshal(row)))
		text.WriteByte('\n')
	}
	return text.String()
}

func ledgerOf(t *testing.T, text string) string {
	directory := ledger.Directory(kit.TempDir(t))
	kit.Write(filepath.Join(directory, "approval-audit.jsonl"), text)
	return directory
}

func knowing(parties ...names.Party) *history.Names {
	stored := map[string]names.Party{}
	for _, party := range parties {
		stored[party.Ref] = party
	}
	return history.NewNames(key, stored, []int64{4}, []routes.Person{{Name: "lead", ID: 1}})
}

func team() *history.Names {
	return knowing(names.Host(key, "Prod-1"), names.Host(key, "laptop"),
		names.Actor(key, 1, "first"), names.Actor(key, 2, "Oncall"), names.Actor(key, 3, "lead"))
}

func teamLedger() string {
	overSSH := asked(3, "laptop")
	overSSH.SSHRef = names.HostRef(key, "db-1")
	old := ledger.Row{Event: ledger.Answered, ApprovalRef: "old", AskedAt: "2026-03-05T10:00:00+01:00", Action: "t5", Decision: "deny", ActorRef: names.ActorRef(key, 4)}
	return lines(
		asked(1, "prod-1"), asked(2, "laptop"), answered(asked(2, "laptop"), "deny", 3), answered(asked(1, "prod-1"), "allow", 1, 2),
		overSSH, answered(overSSH, "timeout"), asked(4, "laptop"), old,
	)
}

// tools is a Writer that keeps each entry's tool.
type tools []string

func (w *tools) Write(e *history.Entry) error {
	*w = append(*w, e.Tool)
	return nil
}

func (w *tools) Flush() error { return nil }

func TestFilters(t *testing.T) {
	directory := ledgerOf(t, teamLedger())
	for _, c := range []struct {
		filter history.Filter
		want   string
	}{
		{history.Filter{}, "t1 t2 t3 t4 t5"},
		{history.Filter{Since: day(4)}, "t4 t5"},
		{history.Filter{Host: " PROD-1 "}, "t1"},
		{history.Filter{Host: "prod-*"}, "t1"},
		{history.Filter{Host: "db-1"}, "t3"},
		{history.Filter{Host: "prod"}, ""},
		{history.Filter{Actor: "Lead"}, "t1"}, // not the one who took that name in Telegram
		{history.Filter{Actor: "oncall"}, "t1"},
		{history.Filter{Actor: "4"}, "t5"},
		{history.Filter{Decision: "Deny"}, "t2 t5"},
		{history.Filter{Decision: "open"}, "t4"},
		{history.Filter{Decision: "deny", Host: "laptop"}, "t2"},
		{history.Filter{Request: "request K000000000002"}, "t2"},
	} {
		known := team()
		var got tools
		kit.Must(history.List(directory, known, kit.Must(known.Select(c.filter)), history.TrustAll, &got))
		kit.Equal(t, fmt.Sprintf("%+v", c.filter), strings.Join(got, " "), c.want)
	}
}

func TestABadFilterSaysWhatWouldDo(t *testing.T) {
	for filter, want := range map[history.Filter]string{
		{Decision: "allowed"}: "allow, deny, timeout",
		{Actor: "laed"}:       "lead (1), Oncall (2)",
		{Host: "prod-["}:      "prod-*",
		{Request: "k4q9"}:     "13 letters",
	} {
		_, err := team().Select(filter)
		kit.Contains(t, fmt.Sprint(err), want)
	}
	_, err := new(history.Names).Select(history.Filter{Host: "laptop"})
	kit.Contains(t, fmt.Sprint(err), "--data-dir")
}

func TestTextIsTheSameForAResavedLedger(t *testing.T) {
	want := "2026-03-01 09:00:00 Prod-1 exec t1 - allow lead (1), Oncall (2) " +
		"2026-03-02 09:00:00 laptop exec t2 - deny lead (3) " +
		"2026-03-03 09:00:00 laptop → unknown:" + names.HostRef(key, "db-1")[70:] + " exec t3 - timeout - " +
		"2026-03-04 09:00:00 laptop exec t4 - open - " +
		"2026-03-05 09:00:00 - - t5 - deny 4"
	for name, text := range map[string]string{
		"clean":        teamLedger(),
		"CRLF and BOM": "\uFEFF" + strings.ReplaceAll(teamLedger(), "\n", "\r\n\r\n"),
		"repeated":     teamLedger() + teamLedger(),
		"torn":         teamLedger() + `{"event":"asked"`,
	} {
		var out strings.Builder
		counts := kit.Must(history.List(ledgerOf(t, text), team(), history.Selection{}, history.TrustAll, history.Text(&out, team(), false)))
		kit.Equal(t, name, strings.Join(strings.Fields(out.String()), " "), want)
		kit.Equal(t, name+" is malformed", counts.Malformed == 1, name == "torn")
	}
}

func TestAnAskThatOutlastsManyOthersIsListedOnce(t *testing.T) {
	const others = 10_050
	var text strings.Builder
	text.WriteString(lines(asked(1, "laptop"), asked(2, "laptop")))
	for n := range others {
		fmt.Fprintf(&text, `{"event":"answered","approval_ref":"r%d","decision":"deny"}`+"\n", n)
	}
	text.WriteString(lines(answered(asked(1, "laptop"), "allow", 1)))
	directory := ledgerOf(t, text.String())
	for decision, want := range map[string]int{"allow": 1, "open": 1, "deny": others} {
		selection := kit.Must(team().Select(history.Filter{Decision: decision}))
		kit.Equal(t, decision, kit.Must(history.List(directory, team(), selection, history.TrustAll, new(tools))).Listed, want)
	}
}

func TestANameStaysText(t *testing.T) {
	directory := ledgerOf(t, lines(answered(asked(1, "laptop"), "allow", 2)))
	for name, want := range map[string]string{
		"=1+1":         "'=1+1 (2)",
		"  @x":         "'@x (2)",
		"-1":           "'-1 (2)",
		"on-call":      "on-call (2)",
		"a;+1":         `"a;'+1" (2)`,
		"lead (1), me": `"lead (1), me" (2)`,
		"a\n\x1b[2Jb":  "a\uFFFD\uFFFD[2Jb (2)",
		"a\u202Eb":     "a\uFFFDb (2)",
	} {
		var out strings.Builder
		kit.Must(history.List(directory, knowing(names.Actor(key, 2, name)), history.Selection{}, history.TrustAll, history.CSV(&out)))
		row := kit.Must(csv.NewReader(strings.NewReader(out.String())).ReadAll())[1]
		kit.Equal(t, name, row[len(row)-1], want)
	}
}
