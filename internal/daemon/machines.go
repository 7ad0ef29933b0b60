package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/wire"
)

// dropPatience is how long a drop waits for the machine's connections to end.
const dropPatience = 3 * time.Second

var errNotTheHub = errors.New("this machine is joined to a hub, and only the hub can list or drop machines; run approvalbot hosts there")

// serveLink lists a relay's link for as long as its connection lasts.
func (d *Daemon) serveLink(c *client) {
	l := &Machine{KnownMachine: KnownMachine{Name: c.origin.Host, Release: c.hello.Release}, ConnectedSince: time.Unix(c.hello.Since, 0).UTC()}
	seen := func(m *KnownMachine) { m.Release = l.Release }
	d.noteMachines(seen, l.Name)
	defer d.noteMachines(seen, l.Name)
	d.hosts.addLink(c.host, l)
	defer d.hosts.removeLink(c.host, l)
	_ = c.conn.SetReadDeadline(time.Time{})
	_, _ = io.Copy(io.Discard, c.in)
}

// serveHosts carries out a hosts command, and answers with the machines as they then stand.
func (d *Daemon) serveHosts(c *client) {
	if c.origin.Remote {
		c.refuse(errNotTheHub)
		return
	}
	reply, err := d.runHostsCommand(c.hello.Kind, c.hello.Host)
	if err != nil {
		c.refuse(err)
		return
	}
	c.answer(wire.Answer{Reply: reply})
}

func (d *Daemon) runHostsCommand(kind wire.Kind, name string) (reply []byte, err error) {
	switch kind {
	case wire.DropHost:
		err = d.drop(name)
	case wire.AdmitHost:
		err = d.admit(name)
	}
	if err != nil {
		return nil, err
	}
	machines, err := d.machines()
	if err != nil {
		return nil, err
	}
	return json.Marshal(machines)
}

func (d *Daemon) machines() (Machines, error) {
	dropped, err := admission.Dropped(d.DataDir)
	if err != nil {
		return Machines{}, err
	}
	joined := slices.DeleteFunc(d.hosts.remote(), func(m Machine) bool { return slices.Contains(dropped, m.Name) })
	for i, m := range joined {
		state := d.broker.StateOf(remoteOrigin(m.Name))
		joined[i].OpenRequests = state.Open
		joined[i].ParkedRequests = state.Parked
	}
	machines := Machines{Joined: joined, Dropped: dropped}
	for _, known := range d.knownMachines() {
		i := slices.IndexFunc(joined, func(m Machine) bool { return m.Name == known.Name })
		switch {
		case i >= 0:
			joined[i].Hooked = known.Hooked
			joined[i].Guarded = known.Guarded
			joined[i].LastSeen = time.Now().UTC().Truncate(time.Second)
		case known.Name != "" && !slices.Contains(dropped, known.Name):
			machines.Left = append(machines.Left, known)
		}
	}
	return machines, nil
}

func remoteOrigin(name string) action.Origin { return action.Origin{Host: name, Remote: true} }

// drop writes the name down before it ends the connections, so that none can come in between.
func (d *Daemon) drop(name string) error {
	if !admission.HasJoined(d.DataDir, name) {
		return fmt.Errorf("no machine named %q has joined this hub; approvalbot hosts lists those that are joined now", name)
	}
	err := d.editDropped(func(dropped []string) ([]string, error) { return append(dropped, name), nil })
	if err != nil {
		return err
	}
	d.Log.Info().Str("host", name).Msg("a machine was dropped")
	select {
	case <-d.hosts.dismiss(remoteOrigin(name)):
	case <-time.After(dropPatience):
	}
	return d.broker.Book.EndHost(name)
}

func (d *Daemon) admit(name string) error {
	d.broker.Policy() // ends the kept grants of a machine that was dropped by hand
	err := d.editDropped(func(dropped []string) ([]string, error) {
		i := slices.Index(dropped, name)
		if i < 0 {
			return nil, fmt.Errorf("no machine named %q is dropped; approvalbot hosts lists those that are", name)
		}
		return slices.Delete(dropped, i, i+1), nil
	})
	if err == nil {
		d.Log.Info().Str("host", name).Msg("a dropped machine was admitted")
	}
	return err
}

func (d *Daemon) editDropped(edit func([]string) ([]string, error)) error {
	d.hosts.editing.Lock()
	defer d.hosts.editing.Unlock()
	defer d.recordDropped()
	dropped, err := admission.Dropped(d.DataDir)
	if err != nil {
		return err
	}
	dropped, err = edit(dropped)
	if err != nil {
		return err
	}
	return admission.SetDropped(d.DataDir, dropped)
}

// CommandHosts has the daemon of a data directory list its machines, after it has
// dropped or admitted the named one if kind says so.
func CommandHosts(ctx context.Context, dataDir string, kind wire.Kind, name string) (Machines, error) {
	answer, err := wire.Call{DataDir: dataDir, Hello: wire.Hello{Kind: kind, Host: name}}.Do(ctx)
	switch {
	case err != nil:
		return Machines{}, err
	case answer.Note != "":
		return Machines{}, errors.New(answer.Note)
	}
	var machines Machines
	if json.Unmarshal(answer.Reply, &machines) != nil {
		return Machines{}, wire.ErrGarbled
	}
	return machines, nil
}
