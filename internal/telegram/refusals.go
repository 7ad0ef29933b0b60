package telegram

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-telegram/bot"
)

// A refusal is an error status of the Bot API, and what it means for the user.
type refusal struct {
	status error
	words  []string // one of them is in the description; if there are none, any description fits
	kind   Kind
	cause  string // if empty, the kind says it all
	remedy string
}

func (r refusal) matches(err error) bool {
	said := func(words string) bool { return strings.Contains(err.Error(), words) }
	return errors.Is(err, r.status) && (len(r.words) == 0 || slices.ContainsFunc(r.words, said))
}

// refusals lists the more particular ones of each status first.
func refusals() []refusal {
	general := []refusal{
		{status: bot.ErrorUnauthorized, kind: Unauthorized},
		{status: bot.ErrorNotFound, kind: Unauthorized},
		{status: bot.ErrorConflict, words: []string{"ebhook"}, kind: Webhook},
		{status: bot.ErrorConflict, kind: Rival},
	}
	return slices.Concat(general, forbiddenChats(), badRequests())
}

func forbiddenChats() []refusal {
	return []refusal{
		{
			status: bot.ErrorForbidden,
			words:  []string{"blocked by the user"},
			kind:   Forbidden,
			cause:  "the operator has blocked the bot (403)",
			remedy: "they must unblock it and press Start, or you can remove that operator",
		},
		{
			status: bot.ErrorForbidden,
			words:  []string{"can't initiate conversation"},
			kind:   Forbidden,
			cause:  "the operator has never started the bot (403)",
			remedy: "they must open the bot and press Start",
		},
		{
			status: bot.ErrorForbidden,
			words:  []string{"user is deactivated"},
			kind:   Forbidden,
			cause:  "the operator's account is deactivated or deleted (403)",
			remedy: "remove that operator, and pair another with approvalbot setup",
		},
		{
			status: bot.ErrorForbidden,
			words:  []string{"bot was kicked"},
			kind:   Forbidden,
			cause:  "the bot was kicked and removed from the group (403)",
			remedy: "unban it and add it again, or unset TELEGRAM_CHAT_ID and have each operator press Start",
		},
		{
			status: bot.ErrorForbidden,
			words:  []string{"bot is not a member"},
			kind:   Forbidden,
			cause:  "the bot is not a member of the group or channel (403)",
			remedy: "add it again, or correct TELEGRAM_CHAT_ID and restart, or correct the route's chat",
		},
		{
			status: bot.ErrorForbidden,
			words:  []string{"chat was deleted"},
			kind:   Forbidden,
			cause:  "the group was deleted (403)",
			remedy: "set TELEGRAM_CHAT_ID to another chat and restart, or change the route's chat",
		},
		{
			status: bot.ErrorForbidden,
			kind:   Forbidden,
			cause:  "Telegram forbids messages to the chat (403)",
			remedy: "open the bot and press Start, or add it to the group again",
		},
	}
}

// badRequests include missing rights, which Telegram often reports as a 400.
func badRequests() []refusal {
	return []refusal{
		{status: bot.ErrorBadRequest, words: []string{"message is not modified"}, kind: unchanged},
		{
			status: bot.ErrorBadRequest,
			words:  []string{"message to edit not found", "message not found", "MESSAGE_ID_INVALID", "message can't be edited"},
			kind:   gone,
		},
		{
			status: bot.ErrorBadRequest,
			words:  []string{"chat not found", "PEER_ID_INVALID"},
			kind:   NoChat,
			cause:  "Telegram does not know the chat (400)",
			remedy: "each operator must open the bot and press Start, and TELEGRAM_CHAT_ID or a route's chat must be one that the bot is in",
		},
		{
			status: bot.ErrorBadRequest,
			words:  []string{"TOPIC_CLOSED"},
			kind:   Rejected,
			cause:  "the topic that cards go to is closed or hidden (400 TOPIC_CLOSED)",
			remedy: "reopen it (General, if you chose none), or make the bot an admin who may manage topics",
		},
		{
			status: bot.ErrorBadRequest,
			words:  []string{"message thread not found", "TOPIC_DELETED"},
			kind:   Rejected,
			cause:  "the topic was deleted, or its thread was not found (400)",
			remedy: "name another topic in routes.toml; /id, sent in a topic, gives its id",
		},
		{
			status: bot.ErrorBadRequest,
			words:  []string{"not enough rights", "need administrator rights", "CHAT_WRITE_FORBIDDEN", "CHAT_SEND_", "CHAT_RESTRICTED", "CHAT_ADMIN_REQUIRED"},
			kind:   Rejected,
			cause:  "the bot is muted or restricted, and lacks the rights to write there (400)",
			remedy: "give it the permission to send messages in the group's settings, or make it an admin",
		},
		{
			status: bot.ErrorBadRequest,
			words:  []string{"have no write access", "CHANNEL_PRIVATE"},
			kind:   Rejected,
			cause:  "the bot has no write access to the chat (400)",
			remedy: "check that it is a member with the rights to send messages, and add it again if not",
		},
		{status: bot.ErrorBadRequest, kind: Rejected},
	}
}
