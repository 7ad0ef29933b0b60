package telegram

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"testing"

	"github.com/go-telegram/bot"

	"approvalbot/test/kit"
)

func TestFaultsAreNamedInOurOwnWords(t *testing.T) {
	const echoed = "123:SECRET"
	refused := func(status error, words string) error { return fmt.Errorf("%w, %s %s", status, words, echoed) }
	for _, c := range []struct {
		err   error
		kind  Kind
		words string
	}{
		{refused(bot.ErrorUnauthorized, "Unauthorized"), Unauthorized, "@BotFather"},
		{refused(bot.ErrorForbidden, "bot was blocked by the user"), Forbidden, "press Start"},
		{refused(bot.ErrorConflict, "terminated by other getUpdates request"), Rival, "another program"},
		{refused(bot.ErrorConflict, "terminated by setWebhook request"), Webhook, "deleteWebhook"},
		{refused(bot.ErrorBadRequest, "chat not found"), NoChat, "TELEGRAM_CHAT_ID"},
		{refused(bot.ErrorBadRequest, "something new"), Rejected, "400"},
		{&bot.TooManyRequestsError{Message: echoed, RetryAfter: 7}, Limited, "7s"},
		{&bot.MigrateError{Message: echoed, MigrateToChatID: -1005}, Migrated, "-1005"},
		{context.DeadlineExceeded, Unreachable, "no reply in time"},
		{&url.Error{URL: echoed, Err: errors.New(echoed)}, Unreachable, "the connection failed"},
		{errors.New(echoed), Unreachable, "a server error"},
	} {
		fault := classify(c.err)
		kit.Equal(t, c.err.Error(), fault.Kind, c.kind)
		kit.Contains(t, fault.Error(), c.words)
		kit.Lacks(t, fault.Error(), echoed)
	}
}
