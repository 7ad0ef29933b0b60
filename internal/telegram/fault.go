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
	gone      Kind = "gone"      // a message that was deleted
)

// A Fault is a failed call, in our own words: the library's errors can hold the
// token, or a user's message.
type Fault struct {
	Kind       Kind
	cause      string
	retryAfter time.Duration
	newChat    int
}

func (f *Fault) Error() string {
	switch f.Kind {
	case Unauthorized:
		return "Telegram rejects the bot token (401): it is wrong or revoked; get the current one from @BotFather, set TELEGRAM_BOT_TOKEN and restart"
	case Forbidden:
		return "Telegram forbids messages to a chat (403): the bot is blocked, was never started there, or was removed from the group; open the bot and press Start, or add it again"
	case Rival:
		return "another program is polling with this token (409), and takes some of the taps; stop that poller, give each daemon its own bot, or join the machines with approvalbot connect"
	case Webhook:
		return "a webhook is set for this bot (409), so it cannot be polled; remove it with the Bot API's deleteWebhook, or use another bot"
	case Migrated:
		return fmt.Sprintf("the group has migrated to a supergroup; set TELEGRAM_CHAT_ID=%d and restart", f.newChat)
	case NoChat:
		return "Telegram does not know a chat; each operator must open the bot and press Start, and TELEGRAM_CHAT_ID must be a chat that the bot is in"
	case Altered:
		return "Telegram changed a card's text, so the card was withdrawn; answer at the terminal"
	case Limited:
		return fmt.Sprintf("Telegram asks for a pause of %v (429); if this keeps happening, lower TELEGRAM_RATE", f.retryAfter)
	case Unreachable:
		return "the Bot API cannot be reached (" + f.cause + "); check the network and TELEGRAM_API_URL"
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
	if limited, ok := errors.AsType[*bot.TooManyRequestsError](err); ok {
		return &Fault{Kind: Limited, retryAfter: time.Duration(max(1, limited.RetryAfter)) * time.Second}
	}
	if migrated, ok := errors.AsType[*bot.MigrateError](err); ok {
		return &Fault{Kind: Migrated, newChat: migrated.MigrateToChatID}
	}
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	kind, cause := Unreachable, "a server error, or a reply that is not the Bot API's"
	switch transport, isTransport := errors.AsType[*url.Error](err); {
	case errors.Is(err, bot.ErrorUnauthorized), errors.Is(err, bot.ErrorNotFound):
		kind = Unauthorized
	case errors.Is(err, bot.ErrorForbidden):
		kind = Forbidden
	case errors.Is(err, bot.ErrorConflict) && says("ebhook"):
		kind = Webhook
	case errors.Is(err, bot.ErrorConflict):
		kind = Rival
	case errors.Is(err, bot.ErrorBadRequest) && says("message is not modified"):
		kind = unchanged
	case errors.Is(err, bot.ErrorBadRequest) && says("message to edit not found"):
		kind = gone
	case errors.Is(err, bot.ErrorBadRequest) && says("chat not found"):
		kind = NoChat
	case errors.Is(err, bot.ErrorBadRequest):
		kind = Rejected
	case errors.Is(err, context.DeadlineExceeded), isTransport && transport.Timeout():
		cause = "no reply in time"
	case isTransport:
		// Other transport errors can quote what the server sent.
		cause = "the connection failed"
		if dial, ok := errors.AsType[*net.OpError](err); ok {
			cause = dial.Err.Error()
		} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			cause = "its certificate is not trusted"
		}
	}
	return &Fault{Kind: kind, cause: cause}
}
