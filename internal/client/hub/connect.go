package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
	"github.com/rs/zerolog"

	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/clock"
	"approvalbot/internal/config"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/inspect/sshname"
	"approvalbot/internal/providers"
	"approvalbot/internal/wire"
)

const (
	firstPause = 250 * time.Millisecond
	lastPause  = 15 * time.Second
	// For eagerFor after a link is lost, pauses stay within eagerPause: waiting hooks retry only so long.
	eagerFor   = 45 * time.Second
	eagerPause = time.Second
	greetTime  = 15 * time.Second
)

var errLinkLost = errors.New("the connection was lost")

// A Client offers the usual socket on a machine whose daemon is elsewhere.
type Client struct {
	Hub      string // as ssh names it
	Identity string // a private key's path, if ssh is not to choose
	Release  string // of this program, for the hub's list of machines
	Settings config.Settings
	Log      zerolog.Logger

	mu      sync.Mutex
	session *yamux.Session // nil while the link is down
	problem string         // why it is
}

// Run keeps the link up until ctx ends, or the data directory is deleted.
func (c *Client) Run(ctx context.Context) error {
	if err := sshname.Check(c.Hub); err != nil {
		return err
	}
	lock, err := wire.Acquire(c.Settings.DataDir)
	if err != nil {
		return err
	}
	defer lock.Release()
	go copies.ExpireHourly(ctx, c.Settings.DataDir)
	listener, err := lock.Listen()
	if err != nil {
		return err
	}
	if err := wire.RememberHub(c.Settings.DataDir, c.Hub, c.Identity); err != nil {
		c.Log.Warn().Err(err).Msg("this machine could not be marked as joined to a hub")
	}
	c.problem = "it is being set up"
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer func() { _ = listener.Close() }()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	tasks.Go(func() { wire.Serve(listener, &tasks, c.carry) })
	tasks.Go(func() { c.keepLinked(ctx, c.link) })
	return lock.Watch(ctx)
}

// keepLinked calls link again and again, until ctx ends.
func (c *Client) keepLinked(ctx context.Context, link func(context.Context) error) {
	var eagerUntil time.Time
	pause := firstPause
	for {
		began := time.Now()
		err := link(ctx)
		if ctx.Err() != nil {
			return
		}
		isNews := c.setLink(nil, err.Error())
		if isNews {
			c.Log.Error().Err(err).Msg("the link to the hub is down; retrying")
		}
		if errors.Is(err, errLinkLost) {
			eagerUntil = time.Now().Add(eagerFor)
		}
		if errors.Is(err, admission.ErrDropped) {
			eagerUntil = time.Time{}
		}
		if time.Since(began) > lastPause {
			pause = firstPause
		}
		if time.Now().Before(eagerUntil) {
			pause = min(pause, eagerPause)
		}
		if !clock.Sleep(ctx, pause) {
			return
		}
		pause = min(2*pause, lastPause)
	}
}

// setLink records how the link stands, and reports whether that is news.
func (c *Client) setLink(session *yamux.Session, problem string) (news bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	news = problem != c.problem
	c.session = session
	c.problem = problem
	return news
}

func (c *Client) currentLink() (session *yamux.Session, problem string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session, c.problem
}

// link runs one ssh to its end, and says why it ended.
func (c *Client) link(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	ssh := exec.CommandContext(ctx, "ssh", sshArguments(ctx, c.Hub, c.Identity)...)
	var said lastWords
	ssh.Stderr = &said
	ssh.WaitDelay = time.Second
	out, outErr := ssh.StdinPipe()
	in, inErr := ssh.StdoutPipe()
	if err := errors.Join(outErr, inErr, ssh.Start()); err != nil {
		return fmt.Errorf("%w; install OpenSSH's client", err)
	}
	impatient := time.AfterFunc(greetTime, hangUp)
	link, err := greet("the hub", c.Release, in, out)
	if err == nil {
		impatient.Stop()
		c.use(ctx, link)
		err = errLinkLost
	}
	if !errors.Is(err, io.EOF) { // otherwise ssh is about to say why
		hangUp()
	}
	_ = ssh.Wait()
	impatient.Stop()
	for _, refusal := range []error{errTooManyRelays, admission.ErrDropped} {
		if errors.Is(err, io.EOF) && strings.Contains(said.String(), refusal.Error()) {
			return refusal
		}
	}
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("ssh says %q; check that ssh reaches the hub with no prompt, and that the hub pins this key with the line from approvalbot relay --host NAME --key FILE", said)
	}
	return err
}

// use serves over a link until it fails.
func (c *Client) use(ctx context.Context, link pipe) {
	session, err := yamux.Client(link, linkConfig())
	if err != nil {
		return
	}
	c.setLink(session, "")
	c.Log.Info().Msg("connected to the hub")
	attached, detach := context.WithCancel(ctx)
	defer detach()
	go c.keepInStep(attached)
	for _, a := range providers.Attaching() {
		go a.Attachment.Run(attached, c.Settings, guard.Surveyor(copies.Keeper{DataDir: c.Settings.DataDir}), c.Log)
	}
	select {
	case <-session.CloseChan():
	case <-ctx.Done():
	}
}

// carry opens a connection's stream at once, so that the hub gets them in the order in which they came.
func (c *Client) carry(conn net.Conn) (handle func()) {
	refuse := func(a wire.Answer) func() { return func() { _ = wire.Write(conn, a) } }
	session, problem := c.currentLink()
	if session != nil && session.NumStreams() >= maxStreams {
		return refuse(wire.Answer{Note: fmt.Sprintf("this machine has %d connections to the hub, which is the limit; answer some requests first", maxStreams)})
	}
	if session != nil {
		stream, err := session.Open()
		if err == nil {
			return func() { splice(conn, stream, stream.Close) }
		}
		problem = errLinkLost.Error()
	}
	return refuse(wire.Answer{Unavailable: true, Note: "the link to the hub is down: " + problem})
}

// lastWords keeps the end of what ssh prints.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 400
	*w = append(*w, p...)
	*w = (*w)[max(0, len(*w)-kept):]
	return len(p), nil
}

func (w lastWords) String() string { return strings.Join(strings.Fields(string(w)), " ") }
