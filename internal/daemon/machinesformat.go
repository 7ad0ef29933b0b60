package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// Machines are the other computers that a hub knows, each list sorted by name.
type Machines struct {
	Joined  []Machine      `json:"hosts"`
	Dropped []string       `json:"dropped"`
	Left    []KnownMachine `json:"left"`
}

// A Machine is a computer that is joined to the hub now.
type Machine struct {
	KnownMachine
	ConnectedSince time.Time `json:"connected_since"`
	OpenRequests   int       `json:"open_requests"`
	ParkedRequests int       `json:"parked_requests"`
}

func (ms Machines) String() string {
	var text strings.Builder
	if len(ms.Joined) == 0 {
		text.WriteString("No machine is joined. approvalbot connect --help shows how to join one.\n")
	} else {
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(table, "NAME\tRELEASE\tCONNECTED SINCE\tOPEN REQUESTS\tAGENTS")
		for _, m := range ms.Joined {
			_, _ = fmt.Fprintln(table, m.row())
		}
		_ = table.Flush() // a Builder never fails
	}
	for _, m := range ms.Left {
		fmt.Fprintf(&text, "%s has left; last seen %s, with agents: %s\n", m.Name, localMinute(m.LastSeen), m.agents())
	}
	if len(ms.Dropped) > 0 {
		fmt.Fprintf(&text, "\nDropped: %s. approvalbot hosts admit NAME lets one back in.\n", strings.Join(ms.Dropped, ", "))
	}
	return text.String()
}

func (m Machine) row() string {
	requests := fmt.Sprint(m.OpenRequests)
	if m.ParkedRequests > 0 {
		requests += fmt.Sprintf(", and %d parked", m.ParkedRequests)
	}
	return strings.Join([]string{m.Name, cmp.Or(m.Release, "unknown"), localMinute(m.ConnectedSince), requests, m.agents()}, "\t")
}

func localMinute(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

func (m KnownMachine) agents() string {
	agents := slices.Clone(m.Hooked)
	for i, name := range agents {
		if slices.Contains(m.Guarded, name) {
			agents[i] += " (guarded)"
		}
	}
	return cmp.Or(strings.Join(agents, ", "), "none reported")
}
