package telegram

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-telegram/bot"
)

// A Kind is a stable code for what went wrong.
type Kind string

// The kinds of fault.
const (
	Unauthorized Kind = "unauthorized"
	Forbidden    Kind = "forbidden"
	Rival        Kind = "rival_poller"
	Webhook      Kind = "webhook"
	Migrated     Kind = "migrated"
	NoChat       Kind = "chat_not_found"
	Rejected     Kind = "rejected"
	Altered      Kind = "text_altered"
	Limited      Kind = "rate_limited"
	Unreachable  Kind = "unreachable"

	unchanged Kind = "unchanged" // an edit that had already been made
	gone      Kind = "gone"      // a message that was deleted, or can never be edited
)

// A Fault is a failed call, in our own words: the library's errors can hold the
// token, or a user's message.
type Fault struct {
	Kind       Kind
	cause      string // why the Bot API cannot be reached
	advice     string // the cause and the fix, if a chat refuses the bot
	retryAfter time.Duration
	newChat    int
}

func (f *Fault) Error() string {
	if f.advice != "" {
		return f.advice
	}
	switch f.Kind {
	case Unauthorized:
		return "Telegram rejects the bot token (401): it is wrong or revoked; send /token to @BotFather for the current one, give it to approvalbot setup (or put it in TELEGRAM_BOT_TOKEN or its file, if you set that yourself), and restart"
	case Rival:
		return "another program is polling with this token (409), and takes some of the taps; stop that poller, give each daemon its own bot, or join the machines with approvalbot connect"
	case Webhook:
		return "a webhook is set for this bot (409), so it cannot be polled; remove it with the Bot API's deleteWebhook, or use another bot"
	case Migrated:
		return fmt.Sprintf("the group has migrated to a supergroup; set TELEGRAM_CHAT_ID=%d and restart, or make that the route's chat", f.newChat)
	case Altered:
		return "Telegram changed a card's text, so the card was withdrawn; answer at the terminal"
	case Limited:
		return fmt.Sprintf("Telegram asks for a pause of %v (429); if this keeps happening, lower TELEGRAM_RATE", f.retryAfter)
	case Unreachable:
		return "the Bot API cannot be reached (" + f.cause + "); check the network and TELEGRAM_API_URL, and HTTPS_PROXY if you need a proxy"
	}
	return "Telegram refused a call (400); if this keeps happening, check that TELEGRAM_API_URL is a current Bot API server"
}

func (f *Fault) passing() bool { return f.Kind == Limited || f.Kind == Unreachable }

// Is reports whether err is a fault of the kind.
func Is(err error, kind Kind) bool {
	f, ok := errors.AsType[*Fault](err)
	return ok && f.Kind == kind
}

func classify(err error) *Fault {
	if ours, ok := errors.AsType[*Fault](err); ok {
		return ours
	}
	if limited, ok := errors.AsType[*bot.TooManyRequestsError](err); ok {
		return &Fault{Kind: Limited, retryAfter: time.Duration(max(1, limited.RetryAfter)) * time.Second}
	}
	if migrated, ok := errors.AsType[*bot.MigrateError](err); ok {
		return &Fault{Kind: Migrated, newChat: migrated.MigrateToChatID}
	}
	if refused := refusal(err); refused != nil {
		return refused
	}
	return &Fault{Kind: Unreachable, cause: whyUnreachable(err)}
}

// notTheAPI is the cause when something answers, but not as the Bot API does.
const notTheAPI = "a server error, or a reply that is not the Bot API's, such as a network's sign-in page"

func foreignReply() *Fault { return &Fault{Kind: Unreachable, cause: notTheAPI} }

// whyUnreachable quotes only the system's own errors, since others can hold what the server sent.
func whyUnreachable(err error) string {
	transport, isTransport := errors.AsType[*url.Error](err)
	if errors.Is(err, context.DeadlineExceeded) || isTransport && transport.Timeout() {
		return "no reply in time"
	}
	if !isTransport {
		return notTheAPI
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok {
		if dial.Op == "proxyconnect" || strings.HasPrefix(dial.Op, "socks") {
			return "through the proxy: " + dial.Err.Error()
		}
		return dial.Err.Error()
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted"
	}
	return "the connection failed"
}
