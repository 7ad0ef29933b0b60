package daemon

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/ledger"
	"approvalbot/internal/providers"
	"approvalbot/internal/safefile"
	"approvalbot/internal/wire"
)

const (
	// knownFile lists, in JSON, each machine that has joined. The daemon's own has an empty name.
	knownFile = "known-hosts"
	// seenEvery bounds how far a crash can put back the time when a machine was last seen.
	seenEvery = time.Minute
	// ownAgentsEvery is how often the daemon looks at the agents of its own machine.
	ownAgentsEvery = 3 * time.Second
)

// A KnownMachine is what is remembered of a machine, also once it has left.
type KnownMachine struct {
	Name     string    `json:"name"`
	Release  string    `json:"release"`
	LastSeen time.Time `json:"last_seen"`
	Hooked   []string  `json:"hooked"` // its agents, as it reports them
	Guarded  []string  `json:"guarded"`
}

func (d *Daemon) loadKnown() {
	data, err := safefile.ReadOptional(d.DataDir, knownFile)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &d.known)
	}
	if err != nil {
		d.Log.Warn().Err(err).Msg("the machines that have left are forgotten")
	}
}

// noteMachines changes what is remembered of some machines, which are there now.
func (d *Daemon) noteMachines(change func(*KnownMachine), names ...string) {
	d.record.mu.Lock()
	defer d.record.mu.Unlock()
	for _, name := range names {
		i := slices.IndexFunc(d.known, func(m KnownMachine) bool { return m.Name == name })
		if i < 0 {
			i = len(d.known)
			d.known = append(d.known, KnownMachine{Name: name})
			if name != "" {
				d.journal.Change(d.key, ledger.Change{What: ledger.Hosts, How: "joined", Host: name})
			}
		}
		d.known[i].LastSeen = time.Now().UTC().Truncate(time.Second)
		change(&d.known[i])
	}
	data, _ := json.Marshal(d.known) // plain data always encodes
	if err := safefile.WriteFile(d.DataDir, knownFile, data); err != nil {
		d.Log.Warn().Err(err).Msg("the list of machines was not kept")
	}
}

func (d *Daemon) knownMachines() []KnownMachine {
	d.record.mu.Lock()
	defer d.record.mu.Unlock()
	known := slices.Clone(d.known)
	slices.SortFunc(known, func(a, b KnownMachine) int { return strings.Compare(a.Name, b.Name) })
	return known
}

// noteAgents takes a machine's word for which of its agents are hooked and guarded. Only our own names for agents are kept.
func (d *Daemon) noteAgents(name string, report wire.Agents) {
	among := func(said string) []string {
		return slices.DeleteFunc(providers.Names(), func(agent string) bool { return !slices.Contains(strings.Fields(said), agent) })
	}
	host := cmp.Or(name, d.local.Host)
	d.noteMachines(func(m *KnownMachine) {
		before := m.Guarded
		m.Hooked = among(report.Hooked)
		m.Guarded = among(report.Guarded)
		if len(without(m.Guarded, before)) > 0 {
			d.journal.Change(d.key, ledger.Change{What: ledger.Hosts, How: "guard-on", Host: host})
		}
		if off := without(before, m.Guarded); len(off) > 0 {
			d.journal.Change(d.key, ledger.Change{What: ledger.Hosts, How: "guard-off", Host: host})
			d.tell("the guard was switched off on " + host + ", for " + strings.Join(off, " and "))
			d.saveRecorded()
		}
	}, name)
}

// lookAtMachines keeps up the record of this machine's agents, and of when the joined machines were last seen. One goroutine calls it.
func (d *Daemon) lookAtMachines() {
	if d.Survey != nil && time.Since(d.lookedAtOwn) >= ownAgentsEvery {
		isFirst := d.lookedAtOwn.IsZero()
		d.lookedAtOwn = time.Now()
		if own := providers.Installed(d.Settings); isFirst || own != d.ownAgents {
			d.ownAgents = own
			d.noteAgents("", own)
		}
	}
	if joined := d.hosts.remote(); len(joined) > 0 && time.Since(d.sawJoined) >= seenEvery {
		d.sawJoined = time.Now()
		var names []string
		for _, m := range joined {
			names = append(names, m.Name)
		}
		d.noteMachines(func(*KnownMachine) {}, names...)
	}
}
