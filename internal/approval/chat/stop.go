package chat

import (
	"slices"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// stop stops the hosts of which the sender is an approver, and names the sessions that may go on all the same.
func (c *Chat) stop(command Command) render.Text {
	const refusal = "Nothing changed: only an approver for a host can stop it."
	answer, changed := c.setStopped(command, true, routing.Route.Admits, refusal)
	if !changed {
		return answer
	}
	stops := c.Broker.Stops()
	unguarded := slices.DeleteFunc(c.Broker.Sessions(command.In), func(a render.Activity) bool { return a.Guarded || !stops.Has(a.Origin.Host) })
	if len(unguarded) == 0 {
		return answer
	}
	return answer.ThenList("No guard was seen in these sessions, so I can deny their prompts but cannot stop them:", textsOf(unguarded))
}

func (c *Chat) resume(command Command) render.Text {
	const refusal = "Nothing changed: /go needs someone who can decide alone for that host. If nobody can, delete stopped-hosts in the data directory and restart the daemon."
	answer, _ := c.setStopped(command, false, routing.Route.DecidesAlone, refusal)
	return answer
}

// setStopped changes the host that a command names, or else each host that its sender may change.
func (c *Chat) setStopped(command Command, stopped bool, may func(routing.Route, int64) bool, refusal string) (answer render.Text, changed bool) {
	hosts := c.knownHosts()
	named, rest := cutHost(command.Argument, hosts)
	if rest != "" {
		return withHosts("Nothing changed: /"+command.Name+" takes one host, or nothing.", hosts), false
	}
	if named != "" {
		hosts = []string{named}
	}
	policy := c.Broker.Policy()
	hosts = slices.DeleteFunc(hosts, func(host string) bool { return !may(policy.HostRoute(host), command.By.ID) })
	everyHost := named == "" && may(policy.HostRoute(""), command.By.ID)
	if len(hosts) == 0 && !everyHost {
		return render.Say(refusal), false
	}
	err := c.Broker.ChangeStops(command.By, func(stops journal.Stops) journal.Stops {
		if everyHost {
			return journal.Stops{All: stopped}
		}
		for _, host := range hosts {
			stops = stops.With(host, stopped)
		}
		return stops
	})
	how := "resumed"
	if stopped {
		how = "stopped"
	}
	if everyHost {
		hosts = []string{""}
	}
	for _, host := range hosts {
		c.Broker.RecordChange(command.By, ledger.Change{What: ledger.Hosts, How: how, Host: host})
	}
	answer = stopsInWords(c.Broker.Stops(), stopped)
	if err != nil {
		answer = answer.Then("This could not be stored, so a restart undoes it. Run approvalbot doctor.")
	}
	return answer, true
}

func stopsInWords(stops journal.Stops, justStopped bool) render.Text {
	switch {
	case justStopped:
		return render.Quote("Stopped. Until /go, requests are denied and the guard refuses each tool call on:", stops.String())
	case stops.IsZero():
		return render.Say("No host is stopped now. An agent whose turn has ended needs a new prompt.")
	}
	return render.Quote("Done. An agent whose turn has ended needs a new prompt. Still stopped:", stops.String())
}

func (c *Chat) sessions(to routing.Audience) render.Text {
	live := c.Broker.Sessions(to)
	if len(live) == 0 {
		return render.Say("No live session has been heard from since the daemon started.")
	}
	list, _ := render.List("Live sessions, the last heard from first:", textsOf(live))
	return list
}

func textsOf(sessions []render.Activity) []render.Text {
	items := make([]render.Text, len(sessions))
	for i, a := range sessions[:min(len(sessions), render.MaxListed)] {
		items[i] = a.Text()
	}
	return items
}
