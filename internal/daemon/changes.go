package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/clock"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/safefile"
)

const (
	// stateFile holds a MAC under the stored key, and on its second line a recorded in JSON.
	stateFile = "audit.state"
	// lookEvery is how soon a change is found while no request comes. One that a request meets is recorded before it counts.
	lookEvery = time.Second
)

// recorded is who may decide, as the ledger last had it.
type recorded struct {
	Operators []int64  `json:"operators"`
	Paired    bool     `json:"paired"` // there has been an operator
	Routes    string   `json:"routes"`
	Quorums   []int64  `json:"quorums"` // of each route
	Routed    bool     `json:"routed"`  // there have been routes since their file was last absent at a start
	Dropped   []string `json:"dropped"`
	Retention string   `json:"retention"`
	Daemon    string   `json:"daemon"`
	Untold    []notice `json:"untold"`
}

// A record keeps the ledger in step with the files that say who may decide.
type record struct {
	mu sync.Mutex // held from a file's reading to its row, so that rows have the order of the changes
	recorded
}

func (d *Daemon) hashOf(what ledger.What, value string) string {
	return d.key.Ref("state", string(what), value).String()
}

// recordStart records what has changed since the last run. With nothing to compare, it only records the state.
func (d *Daemon) recordStart() {
	r := &d.record
	r.mu.Lock()
	defer r.mu.Unlock()
	file, _ := d.routes.Current() // open has read it
	if err := d.loadRecorded(); err != nil {
		if !errors.Is(err, fs.ErrNotExist) || d.ledger.RecordsChanges() {
			d.tell(stateFile + " was missing or damaged, so the operators or the routes may have changed while the daemon was down")
		}
		r.Quorums = quorums(file)
		r.Operators, _ = d.roster.IDs() // open has read them
		r.Paired = len(r.Operators) > 0
		r.Routes = d.hashOf(ledger.Routes, d.routes.Digest())
		r.Retention = d.hashOf(ledger.Retention, d.Retention.String())
		r.Dropped, _ = admission.Dropped(d.DataDir) // status reports a fault
		d.journal.Change(d.key, ledger.Change{What: ledger.Operators, How: "recorded", Added: r.Operators, State: d.hashOfOperators(r.Operators)})
		d.journal.Change(d.key, ledger.Change{What: ledger.Routes, How: "recorded", State: r.Routes})
		d.journal.Change(d.key, ledger.Change{What: ledger.Retention, How: "recorded", State: r.Retention})
	}
	if retention := d.hashOf(ledger.Retention, d.Retention.String()); retention != r.Retention {
		d.journal.Change(d.key, ledger.Change{What: ledger.Retention, How: "edited", State: retention, Before: r.Retention})
		r.Retention = retention
	}
	settings := d.hashOf(ledger.Daemon, fmt.Sprintln(d.Version, d.BotName, d.APIURL, d.Chat, d.Timeout, d.ShowDiffs, d.Edits))
	d.journal.Change(d.key, ledger.Change{What: ledger.Daemon, How: "started", State: settings, Before: r.Daemon})
	r.Daemon = settings
	r.Routed = len(file.Rules) > 0 || r.Routed && routes.Exists(d.DataDir)
	d.saveRecorded()
}

func (d *Daemon) hashOfOperators(ids []int64) string {
	return d.hashOf(ledger.Operators, operators.Format(slices.Sorted(slices.Values(ids)), " "))
}

// operators admits nobody if the list cannot be read.
func (d *Daemon) operators() []int64 {
	r := &d.record
	r.mu.Lock()
	defer r.mu.Unlock()
	ids, err := d.roster.IDs()
	added, removed := without(ids, r.Operators), without(r.Operators, ids)
	if len(added)+len(removed) == 0 {
		return ids
	}
	if err != nil {
		d.Log.Error().Err(err).Msg("the operators cannot be read")
	}
	d.journal.Change(d.key, ledger.Change{
		What: ledger.Operators, How: "edited", Added: added, Removed: removed, State: d.hashOfOperators(ids), Before: d.hashOfOperators(r.Operators),
	})
	if r.Paired { // the first pairing is no news
		d.tell("the operators have changed. Added: "+listed(added)+". Removed: "+listed(removed), removed...)
	}
	r.Operators = slices.Clone(ids)
	r.Paired = true
	d.saveRecorded()
	return ids
}

// listed writes the first of some numbers.
func listed(numbers []int64) string {
	const most = 50
	switch {
	case len(numbers) == 0:
		return "none"
	case len(numbers) > most:
		return fmt.Sprintf("%s and %d more", operators.Format(numbers[:most], ", "), len(numbers)-most)
	}
	return operators.Format(numbers, ", ")
}

func quorums(file routes.File) (each []int64) {
	for _, rule := range file.Rules {
		each = append(each, int64(max(1, rule.Approvals)))
	}
	return each
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(others, item) })
}

// routesInForce goes by the file as it now is, or as it last was good. An error says why those differ.
func (d *Daemon) routesInForce() (routes.File, error) {
	r := &d.record
	r.mu.Lock()
	defer r.mu.Unlock()
	file, err := d.routes.Current()
	if state := d.hashOf(ledger.Routes, d.routes.Digest()); state != r.Routes {
		d.journal.Change(d.key, ledger.Change{What: ledger.Routes, How: "edited", State: state, Before: r.Routes})
		before := r.Quorums
		r.Quorums = quorums(file)
		d.tell("the routes have changed. Approvals that each needed: " + listed(before) + ". Now: " + listed(r.Quorums))
		r.Routes = state
		r.Routed = r.Routed || len(file.Rules) > 0
		d.saveRecorded()
	}
	if err == nil && r.Routed && len(file.Rules) == 0 {
		err = fmt.Errorf("%s has become empty, so any operator decides alone; put the routes back, or delete the file and restart the daemon", routes.Path(d.DataDir))
	}
	return file, err
}

// recordDropped records each machine that was dropped or admitted, by a command or by hand.
func (d *Daemon) recordDropped() {
	r := &d.record
	r.mu.Lock()
	defer r.mu.Unlock()
	dropped, err := admission.Dropped(d.DataDir)
	if err != nil || slices.Equal(dropped, r.Dropped) {
		return
	}
	for _, name := range without(dropped, r.Dropped) {
		d.journal.Change(d.key, ledger.Change{What: ledger.Hosts, How: "dropped", Host: name})
	}
	for _, name := range without(r.Dropped, dropped) {
		d.journal.Change(d.key, ledger.Change{What: ledger.Hosts, How: "admitted", Host: name})
	}
	r.Dropped = dropped
	d.saveRecorded()
}

func (d *Daemon) loadRecorded() error {
	data, err := safefile.ReadFile(d.DataDir, stateFile)
	if err != nil {
		return err
	}
	mac, state, _ := bytes.Cut(data, []byte("\n"))
	if !fingerprint.SameToken(string(mac), d.key.Sum(stateFile, state).String()) {
		return errors.New("it is not this key's")
	}
	return json.Unmarshal(state, &d.record.recorded)
}

func (d *Daemon) saveRecorded() {
	state, _ := json.Marshal(d.record.recorded) // plain data always encodes
	data := fmt.Appendf(nil, "%s\n%s", d.key.Sum(stateFile, state), state)
	if err := safefile.WriteFile(d.DataDir, stateFile, data); err != nil {
		d.Log.Warn().Err(err).Msg("the recorded state was not kept, so the next start records this change again")
	}
}

// watchChanges looks for changes until ctx ends.
func (d *Daemon) watchChanges(ctx context.Context) {
	for ctx.Err() == nil {
		d.broker.Policy() // it reads the operators and the routes, and ends lapsed grants
		d.recordDropped()
		d.lookAtMachines()
		clock.Sleep(ctx, lookEvery)
	}
}
