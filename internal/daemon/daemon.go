// Package daemon routes each connection to its provider and on to approval. It
// opens no path that a payload names, so it can run on another machine than its agents.
package daemon

import (
	"context"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/chat"
	"approvalbot/internal/clock"
	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/telegram"
	"approvalbot/internal/wire"
)

// closeGrace is how long a stop waits for cards to close. The next start closes the rest.
const closeGrace = 3 * time.Second

// Options are what a daemon needs.
type Options struct {
	config.Settings
	Version string
	Log     zerolog.Logger
	// Survey lets the daemon attach to the servers of this machine's agents. A short-lived one has none.
	Survey agent.Surveyor
}

// A Daemon is one bot token's poller, with its socket and ledger.
type Daemon struct {
	Options
	// BotName is empty if Telegram could not be reached at the start.
	BotName string

	local    action.Origin
	roster   operators.Roster
	routes   *routes.Live
	key      fingerprint.Key
	ledger   *ledger.Ledger
	journal  *journal.Journal
	telegram *telegram.Client
	broker   *approval.Broker
	lock     *wire.Lock
	listener net.Listener
	cleanups []func()
	hosts    hosts
	queue    queue

	record                 record
	known                  []KnownMachine // the record's lock guards it
	ownAgents              wire.Agents
	lookedAtOwn, sawJoined time.Time
}

// Start checks the data directory and the token, and opens the socket. Call Run next.
func Start(ctx context.Context, o Options) (*Daemon, error) {
	if o.Token == nil {
		return nil, config.ErrNoToken
	}
	d := &Daemon{
		Options: o,
		local:   action.Origin{Host: Hostname()},
		roster:  operators.Roster{DataDir: o.DataDir, Named: o.Operators},
	}
	if err := d.open(ctx); err != nil {
		d.release()
		return nil, err
	}
	return d, nil
}

// Hostname returns the name that cards give this machine.
func Hostname() string {
	name, err := os.Hostname()
	if err != nil {
		return "this machine"
	}
	name, _, _ = strings.Cut(name, ".")
	return name
}

func (d *Daemon) open(ctx context.Context) error {
	lock, err := wire.Acquire(d.DataDir)
	if err != nil {
		return err
	}
	d.lock = lock
	d.cleanups = append(d.cleanups, lock.Release)
	if _, err := d.roster.IDs(); err != nil {
		return err
	}
	d.routes, err = routes.Follow(d.DataDir, RouteChoices())
	if err != nil {
		return err
	}
	if err := d.openTelegram(ctx); err != nil {
		return err
	}
	d.key, err = ledger.EnsureKey(d.DataDir)
	if err != nil {
		return err
	}
	d.ledger = ledger.New(d.DataDir, d.key, ledger.Options{SegmentSize: d.SegmentSize, Retention: d.Retention})
	d.cleanups = append(d.cleanups, d.ledger.Close)
	if health := d.ledger.Health(); !health.OK {
		d.Log.Error().Str("problem", health.Problem).Msg("the ledger is unsafe or unwritable; running without recording until that is fixed")
	}
	d.journal, err = journal.Open(d.DataDir, d.ledger, d.Log)
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, d.journal.Close)
	d.listener, err = lock.Listen()
	if err != nil {
		return err
	}
	if err := wire.ForgetHub(d.DataDir); err != nil {
		d.Log.Warn().Err(err).Msg("this machine is still marked as joined to a hub")
	}
	leftovers := d.journal.Recover() // the last run's rows come first
	d.loadKnown()
	d.recordStart()
	d.broker = approval.New(approval.Options{
		Leftovers: leftovers,
		Presenter: d.telegram,
		Journal:   d.journal,
		StoredKey: d.key,
		DataDir:   d.DataDir,
		Operators: d.operators,
		Rules:     d.rules,
		Routed:    d.routedChats,
		Chat:      d.Chat,
		Timeout:   d.Timeout,
		Delay:     d.Delay,
		ShowDiffs: d.ShowDiffs,
		Notices:   d.Notices,
		QuoteLast: d.QuoteLast,
		Log:       d.Log,
		OnStops:   d.rememberStop,
	})
	d.rememberStop(d.broker.Stops())
	d.broker.Policy() // records what has changed in the operators and the routes since the last run
	return nil
}

// rememberStop lets this machine's guard know even if the daemon goes down before the next call.
func (d *Daemon) rememberStop(stops journal.Stops) {
	wire.RememberStop(d.DataDir, stops.Has(d.local.Host))
}

func (d *Daemon) openTelegram(ctx context.Context) (err error) {
	d.telegram, err = telegram.New(d.Settings, d.Log)
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, d.telegram.Close)
	// Only a rejected token stops the start: a service may come up before the network.
	d.BotName, err = d.telegram.Identify(ctx)
	if telegram.Is(err, telegram.Unauthorized) {
		return err
	}
	if err != nil {
		d.Log.Warn().Err(err).Msg("the token could not be checked; starting anyway")
	}
	return nil
}

func (d *Daemon) release() {
	for _, cleanup := range slices.Backward(d.cleanups) {
		cleanup()
	}
}

// Background calls Run in a goroutine. The function that it returns stops the daemon, and waits.
func (d *Daemon) Background(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if err := d.Run(ctx); err != nil {
			d.Log.Error().Err(err).Msg("the daemon stopped")
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// Run serves until ctx ends, and then settles every open request. It stops
// early, with an error, if its data directory is deleted.
func (d *Daemon) Run(ctx context.Context) error {
	defer d.release()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Clients are let go only after the broker has settled their requests as stopped.
	clients, dismiss := context.WithCancel(context.Background())
	var tasks sync.WaitGroup
	tasks.Go(func() { wire.Serve(d.listener, &tasks, func(conn net.Conn) func() { return d.accept(clients, conn) }) })
	inbox := &telegram.Inbox{
		Roster: d.roster,
		Chat: chat.Chat{
			Broker: d.broker,
			Hosts:  d.hostNames,
			Status: func() string { return d.statusFor(d.local).String() },
		},
	}
	tasks.Go(func() { d.telegram.Listen(ctx, inbox) })
	if d.Survey != nil {
		for _, a := range providers.Attaching() {
			tasks.Go(func() { a.Attachment.Run(clients, d.Settings, d.Survey, d.Log) })
		}
	}
	d.Log.Info().Str("version", d.Version).Str("socket", d.listener.Addr().String()).Int("operators", len(d.operators())).Msg("ready")

	tasks.Go(func() { d.pruneHourly(ctx) })
	tasks.Go(func() { d.watchChanges(ctx) })
	tasks.Go(func() { d.sendNotices(ctx) })
	tasks.Go(func() { d.watchStorage(ctx, &tasks) })

	lost := d.lock.Watch(ctx)

	stop()
	_ = d.listener.Close()
	grace, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	defer context.AfterFunc(grace, d.telegram.Abort)()
	d.broker.Close(grace)
	dismiss()
	tasks.Wait()
	d.Log.Info().Msg("stopped")
	return lost
}

// pruneHourly deletes old ledger segments until ctx ends.
func (d *Daemon) pruneHourly(ctx context.Context) {
	for ctx.Err() == nil {
		if err := d.ledger.Prune(); err != nil {
			d.Log.Error().Err(err).Msg("old ledger segments were not deleted")
		}
		clock.Sleep(ctx, time.Hour)
	}
}
