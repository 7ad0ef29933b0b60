package daemon

import (
	"context"
	"slices"

	"approvalbot/internal/ledger/report"
	"approvalbot/internal/wire"
)

// AddMetrics adds the health and the machines of a data directory's daemon, which need not be running.
func AddMetrics(ctx context.Context, m *report.Metrics, dataDir, version string) {
	status := Check(ctx, dataDir).ComparedWith(version)
	m.Flag("daemon_up", "Whether the daemon answers.", status.Running)
	m.Flag("healthy", "Whether status --check passes.", status.Healthy)
	m.Gauge("open_requests", "Requests that wait for an answer.", float64(status.OpenRequests))

	var codes []string
	for _, problem := range status.Problems {
		codes = append(codes, report.Label(problem.Code))
	}
	slices.Sort(codes)
	m.Family("problem", "The problems that status names.")
	for _, code := range slices.Compact(codes) {
		m.Labelled("problem", 1, "code", code)
	}

	machines, _ := CommandHosts(ctx, dataDir, wire.ListHosts, "") // daemon_up says that there is no list
	all := slices.Clone(machines.Left)
	for _, joined := range machines.Joined {
		all = append(all, joined.KnownMachine)
	}
	m.Gauge("hosts_connected", "Machines that are joined now.", float64(len(machines.Joined)))
	m.Family("host_connected", "Whether a machine that has joined is there now.")
	for i, machine := range all {
		m.Labelled("host_connected", report.Bit(i >= len(machines.Left)), "host", machine.Name)
	}
	m.Family("host_last_seen_timestamp_seconds", "When a machine was last seen.")
	for _, machine := range all {
		m.Labelled("host_last_seen_timestamp_seconds", float64(machine.LastSeen.Unix()), "host", machine.Name)
	}
	m.Family("host_guarded", "Whether an agent that a machine reports as hooked is guarded too.")
	for _, machine := range all {
		for _, agent := range machine.Hooked {
			m.Labelled("host_guarded", report.Bit(slices.Contains(machine.Guarded, agent)), "host", machine.Name, "agent", agent)
		}
	}
}
