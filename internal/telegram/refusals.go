package telegram

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-telegram/bot"
)

// refusal returns what an error status of the Bot API means for the user, or nil for any other error.
func refusal(err error) *Fault {
	said := description(err.Error())
	switch {
	case errors.Is(err, bot.ErrorUnauthorized), errors.Is(err, bot.ErrorNotFound):
		return &Fault{Kind: Unauthorized}
	case errors.Is(err, bot.ErrorConflict) && said.has("ebhook"):
		return &Fault{Kind: Webhook}
	case errors.Is(err, bot.ErrorConflict):
		return &Fault{Kind: Rival}
	case errors.Is(err, bot.ErrorForbidden):
		return ofChat(Forbidden, whyForbidden(said))
	case errors.Is(err, bot.ErrorBadRequest):
		return badRequest(said)
	}
	return nil
}

// A description is Telegram's own words for a refusal.
type description string

func (d description) has(anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(words string) bool { return strings.Contains(string(d), words) })
}

func ofChat(kind Kind, advice string) *Fault { return &Fault{Kind: kind, advice: advice} }

func whyForbidden(said description) string {
	switch {
	case said.has("blocked by the user"):
		return "the operator has blocked the bot (403); they must unblock it and press Start, or you can remove that operator"
	case said.has("can't initiate conversation"):
		return "the operator has never started the bot (403); they must open the bot and press Start"
	case said.has("user is deactivated"):
		return "the operator's account is deactivated or deleted (403); remove that operator, and pair another with approvalbot setup"
	case said.has("bot was kicked"):
		return "the bot was kicked and removed from the group (403); unban it and add it again, or unset TELEGRAM_CHAT_ID and have each operator press Start"
	case said.has("bot is not a member"):
		return "the bot is not a member of the group or channel (403); add it again, or correct TELEGRAM_CHAT_ID and restart, or correct the route's chat"
	case said.has("chat was deleted"):
		return "the group was deleted (403); set TELEGRAM_CHAT_ID to another chat and restart, or change the route's chat"
	}
	return "Telegram forbids messages to the chat (403); open the bot and press Start, or add it to the group again"
}

// badRequest covers missing rights too, which Telegram often reports as a 400.
func badRequest(said description) *Fault {
	switch {
	case said.has("message is not modified"):
		return &Fault{Kind: unchanged}
	case said.has("message to edit not found", "message not found", "MESSAGE_ID_INVALID", "message can't be edited"):
		return &Fault{Kind: gone}
	case said.has("chat not found", "PEER_ID_INVALID"):
		return ofChat(NoChat, "Telegram does not know the chat (400); each operator must open the bot and press Start, and TELEGRAM_CHAT_ID or a route's chat must be one that the bot is in")
	case said.has("TOPIC_CLOSED"):
		return ofChat(Rejected, "the topic that cards go to is closed or hidden (400 TOPIC_CLOSED); reopen it (General, if you chose none), or make the bot an admin who may manage topics")
	case said.has("message thread not found", "TOPIC_DELETED"):
		return ofChat(Rejected, "the topic was deleted, or its thread was not found (400); name another topic in routes.toml; /id, sent in a topic, gives its id")
	case said.has("not enough rights", "need administrator rights", "CHAT_WRITE_FORBIDDEN", "CHAT_SEND_", "CHAT_RESTRICTED", "CHAT_ADMIN_REQUIRED"):
		return ofChat(Rejected, "the bot is muted or restricted, and lacks the rights to write there (400); give it the permission to send messages in the group's settings, or make it an admin")
	case said.has("have no write access", "CHANNEL_PRIVATE"):
		return ofChat(Rejected, "the bot has no write access to the chat (400); check that it is a member with the rights to send messages, and add it again if not")
	}
	return &Fault{Kind: Rejected}
}

func noTopics() *Fault {
	return ofChat(Rejected, "the chat has no topics, so messages land in the chat itself; turn on Topics in the group's settings, or take the topic out of routes.toml")
}
