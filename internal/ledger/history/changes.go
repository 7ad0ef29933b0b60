package history

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
)

// A Change is one change to who may decide.
type Change struct {
	ChangedAt string  `json:"changed_at"`
	What      string  `json:"what"`
	Change    string  `json:"change"` // how, or Unverified
	Host      string  `json:"host"`
	Actors    []Actor `json:"actors"` // who made it in the chat
	Added     []Actor `json:"added"`
	Removed   []Actor `json:"removed"`
	State     string  `json:"state"` // the end of the hash of what it became, which is the same again once it is undone
}

// Changes returns the changes that the selection admits, oldest first. A row that the key does not vouch for names nobody.
func Changes(directory string, known *Names, selection Selection, trust Trust) (changes []Change, malformed int, err error) {
	convert := func(row *report.Row) *Change {
		if trust != TrustAll && !ledger.Authentic(*known.key, row.Line) {
			*row = report.Row{Labels: report.Labels{What: row.What, Change: Unverified}, AskedAt: row.AskedAt}
		}
		if len(row.Actor) > 0 {
			row.Actors = append(row.Actors, row.Actor)
		}
		c := &Change{
			ChangedAt: moment(row.AskedAt), What: row.What, Change: row.Change, Host: known.host(row.Host), State: endOf(row.State),
			Actors: known.all(row.Actors), Added: known.all(row.Added), Removed: known.all(row.Removed),
		}
		row.Actors = slices.Concat(row.Actors, row.Added, row.Removed)
		if !selection.admits(row) {
			return nil
		}
		return c
	}
	take := func(c *Change) {
		if c != nil {
			changes = append(changes, *c)
		}
	}
	malformed, err = report.Rows(directory, []string{ledger.Changed}, convert, take, nil)
	return changes, malformed, err
}

// WriteChanges prints a line for each change, for people.
func WriteChanges(out io.Writer, changes []Change, heading bool) error {
	const format = "%-19s  %-9s  %-10s  %-6s  %s\n"
	w := bufio.NewWriter(out)
	if heading && len(changes) > 0 {
		_, _ = fmt.Fprintf(w, format, "CHANGED (UTC)", "WHAT", "CHANGE", "STATE", "DETAILS") // Flush has the error
	}
	for _, c := range changes {
		details := joinLabelled("on", c.Host, "by", describe(c.Actors), "added", describe(c.Added), "removed", describe(c.Removed))
		_, _ = fmt.Fprintf(w, format, toSecond(c.ChangedAt), c.What, c.Change, cmp.Or(c.State, "-"), cmp.Or(details, "-"))
	}
	return w.Flush()
}

// WriteChangesJSON prints one object a line.
func WriteChangesJSON(out io.Writer, changes []Change) error {
	w := bufio.NewWriter(out)
	for _, c := range changes {
		line, err := json.Marshal(c)
		if err != nil {
			return err
		}
		_, _ = w.Write(append(line, '\n')) // Flush has the error
	}
	return w.Flush()
}

// WriteChangesCSV prints a table in which a spreadsheet finds no formula.
func WriteChangesCSV(out io.Writer, changes []Change) error {
	table := [][]string{{"changed_at", "what", "change", "host", "actors", "added", "removed", "state"}}
	for _, c := range changes {
		table = append(table, []string{c.ChangedAt, c.What, c.Change, inert(c.Host), inert(describe(c.Actors)), inert(describe(c.Added)), inert(describe(c.Removed)), c.State})
	}
	return csv.NewWriter(out).WriteAll(table)
}
