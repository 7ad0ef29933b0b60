// Package telegram sends cards and receives taps and replies. It sends only a
// render.Text, as plain text with link previews off, and none of its errors
// holds the token or a message.
package telegram

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"approvalbot/internal/config"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
	"github.com/rs/zerolog"
)

const (
	callDeadline = 10 * time.Second
	pollTime     = 10 * time.Second
)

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
func New(settings config.Settings, log zerolog.Logger) (*Client, error) {
	c := &Client{
		transport:   newTransport(settings.Proxy),
		pacer:       newPacer(settings.Rate),
		health:      health{log: log},
		log:         log,
		errandSlots: make(chan struct{}, maxErrands),
	}
	c.life, c.end = context.WithCancel(context.Background())
	api, err := bot.New(settings.Token(),
		bot.WithServerURL(settings.APIURL),
		bot.WithSkipGetMe(),
		bot.WithNotAsyncHandlers(),
		bot.WithHTTPClient(pollTime+time.Second, newCaller(c.transport, &c.health)),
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
		if err != nil {
			return err
		}
		if me.Username == "" {
			return foreignReply()
		}
		name = me.Username
		c.name.Store(&name)
		return nil
	})
	return name, err
}

// CheckWebhook fails if a webhook is set. It does not disturb a poller.
func (c *Client) CheckWebhook(ctx context.Context) error {
	return once(ctx, func(ctx context.Context) error {
		info, err := c.api.GetWebhookInfo(ctx)
		if err == nil && info.URL != "" {
			return &Fault{Kind: Webhook}
		}
		return err
	})
}

func (c *Client) pollFailed(err error) {
	if !errors.Is(err, context.Canceled) {
		c.health.pollFailed(classify(err))
	}
}
