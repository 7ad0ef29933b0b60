// Package telegram sends cards and receives taps and replies. It sends only a
// render.Text, as plain text with link previews off, and none of its errors
// holds the token or a message.
package telegram

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
	"github.com/rs/zerolog"
)

const (
	callDeadline = 10 * time.Second
	pollTime     = 10 * time.Second
)

// Options say which bot to be.
type Options struct {
	Token  func() string
	APIURL string
	Proxy  *url.URL // nil for a direct connection
	Rate   float64  // messages a second in one private chat
	Log    zerolog.Logger
}

// A Client is one bot's connection to the Bot API.
type Client struct {
	api       *bot.Bot
	transport *http.Transport
	pacer     *pacer
	health    health
	log       zerolog.Logger
	life      context.Context // ends calls that are on the wire
	end       context.CancelFunc
	name      atomic.Pointer[string]
	inbox     *Inbox

	errands     sync.WaitGroup
	errandSlots chan struct{}
}

// New returns a client. It makes no call yet.
func New(o Options) (*Client, error) {
	c := &Client{
		transport:   http.DefaultTransport.(*http.Transport).Clone(),
		pacer:       newPacer(o.Rate),
		health:      health{log: o.Log},
		log:         o.Log,
		errandSlots: make(chan struct{}, maxErrands),
	}
	c.life, c.end = context.WithCancel(context.Background())
	c.transport.MaxIdleConnsPerHost = 8
	if o.Proxy != nil {
		c.transport.Proxy = http.ProxyURL(o.Proxy)
	}
	client := &http.Client{
		Transport: c.transport,
		Timeout:   pollTime + callDeadline,
		// The token is in the path, so it follows no redirect.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	api, err := bot.New(o.Token(),
		bot.WithServerURL(o.APIURL),
		bot.WithSkipGetMe(),
		bot.WithNotAsyncHandlers(),
		bot.WithHTTPClient(pollTime+time.Second, pollObserver{http: client, health: &c.health}),
		bot.WithAllowedUpdates(bot.AllowedUpdates{"message", "callback_query"}),
		bot.WithErrorsHandler(c.pollFailed),
		bot.WithDefaultHandler(func(_ context.Context, _ *bot.Bot, u *models.Update) { c.receive(u) }))
	if err != nil {
		return nil, errors.New("the bot token is empty; set TELEGRAM_BOT_TOKEN")
	}
	c.api = api
	return c, nil
}

// Abort ends every call.
func (c *Client) Abort() { c.end() }

// Close ends every call, and waits for the responses in progress.
func (c *Client) Close() {
	c.Abort()
	c.errands.Wait()
	c.transport.CloseIdleConnections()
}

// once makes one call with a deadline. Its error is nil or a *Fault.
func once(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	if err := call(ctx); err != nil {
		return classify(err)
	}
	return nil
}

// Identify checks the token, and returns the bot's username.
func (c *Client) Identify(ctx context.Context) (name string, err error) {
	err = once(ctx, func(ctx context.Context) error {
		me, err := c.api.GetMe(ctx)
		if err == nil {
			name = me.Username
			c.name.Store(&name)
		}
		return err
	})
	return name, err
}

// CheckWebhook fails if a webhook is set. It does not disturb a poller.
func (c *Client) CheckWebhook(ctx context.Context) error {
	set := false
	err := once(ctx, func(ctx context.Context) error {
		info, err := c.api.GetWebhookInfo(ctx)
		set = err == nil && info.URL != ""
		return err
	})
	if set {
		return &Fault{Kind: Webhook}
	}
	return err
}

// A pollObserver notes good polls, of which the library says nothing.
type pollObserver struct {
	http   *http.Client
	health *health
}

func (o pollObserver) Do(request *http.Request) (*http.Response, error) {
	response, err := o.http.Do(request)
	if err == nil && response.StatusCode == http.StatusOK && strings.HasSuffix(request.URL.Path, "/getUpdates") {
		o.health.polled()
	}
	return response, err
}

func (c *Client) pollFailed(err error) {
	if !errors.Is(err, context.Canceled) {
		c.health.pollFailed(classify(err))
	}
}
