package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/daemon"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/telegram"
)

// problem returns the first problem of the running daemon that has one of the codes.
func (e *exam) problem(codes ...telegram.Kind) error {
	for _, p := range e.daemon.Problems {
		if slices.Contains(codes, telegram.Kind(p.Code)) {
			return errors.New(p.Message)
		}
	}
	return nil
}

func (e *exam) onHub() bool { return e.daemon.ViaHubAs != "" || e.problem(daemon.NoLink) != nil }

func (e *exam) token(ctx context.Context, settingsRead bool) {
	switch {
	case e.daemon.Running && (e.onHub() || e.settings.Token == nil):
		e.result("token", e.problem(telegram.Unauthorized), "the daemon has one, and reports no fault")
		e.result("webhook", e.problem(telegram.Webhook), "the daemon has met none")
	case e.onHub() || !settingsRead:
		e.add("token", agent.Skip, "not checked")
		e.add("webhook", agent.Skip, "not checked")
	case e.settings.Token == nil:
		e.add("token", agent.Fail, config.ErrNoToken.Error())
		e.add("webhook", agent.Skip, "there is no token")
	default:
		e.askTelegram(ctx)
	}
}

func (e *exam) polling() {
	if e.daemon.Running {
		e.result("rival_poller", e.problem(telegram.Rival), "the daemon has met none in the last minute")
		e.result("delivery", e.problem(telegram.Forbidden, telegram.NoChat, telegram.Migrated, telegram.Unreachable, telegram.Limited, telegram.Rejected, telegram.Altered),
			"no call to Telegram is failing")
	} else {
		e.add("rival_poller", agent.Skip, "only a running daemon can tell without disturbing it")
	}
}

func (e *exam) pairing() {
	ids, err := operators.Roster{DataDir: e.settings.DataDir, Named: e.settings.Operators}.IDs()
	count := len(ids)
	if e.daemon.Running {
		count = e.daemon.Operators
		err = nil
	}
	switch {
	case e.problem(daemon.NoLink) != nil:
		e.add("pairing", agent.Skip, "not checked")
	case e.problem(daemon.Unpaired) != nil: // the daemon knows why, and on which machine to mend it
		e.add("pairing", agent.Fail, e.problem(daemon.Unpaired).Error())
	case err == nil && count == 0:
		e.add("pairing", agent.Fail, operators.Nobody)
	case e.daemon.Here:
		e.add("pairing", agent.Warn, "/here is on, so agents' requests are handed back at once; send /away to the bot")
	default:
		e.result("pairing", err, fmt.Sprint("operators: ", count))
	}
}

func (e *exam) askTelegram(ctx context.Context) {
	client, err := telegram.New(e.settings, zerolog.Nop())
	var name string
	if err == nil {
		context.AfterFunc(ctx, client.Close)
		name, err = client.Identify(ctx)
	}
	if err == nil && e.problem(telegram.Unauthorized) != nil {
		e.add("token", agent.Fail, "the running daemon has an older token, which Telegram rejects; restart it")
	} else {
		e.result("token", err, "the bot is @"+name)
	}
	if err != nil {
		e.add("webhook", agent.Skip, "the token does not work")
		return
	}
	e.telegram = client
	e.result("webhook", client.CheckWebhook(ctx), "none is set")
}

func (e *exam) process() {
	down := e.problem(daemon.NoLink)
	switch {
	case down != nil:
		e.add("daemon", agent.Skip, "it is on the hub")
		e.add("hub_link", agent.Fail, down.Error())
		return
	case !e.daemon.Running:
		e.add("daemon", agent.Fail, e.daemon.Problems[0].Message)
	case e.daemon.Version != e.version && e.onHub():
		e.add("daemon", agent.Warn, fmt.Sprintf("the hub runs version %s, and this program is %s; for every feature, upgrade the older of the two", e.daemon.Version, e.version))
	case e.daemon.Version != e.version:
		e.add("daemon", agent.Fail, fmt.Sprintf("it runs version %s, and this program is %s; restart it with the same release", e.daemon.Version, e.version))
	default:
		e.add("daemon", agent.OK, "running, version "+e.version)
	}
	if e.onHub() {
		e.add("hub_link", agent.OK, "connected as "+e.daemon.ViaHubAs)
	} else {
		e.add("hub_link", agent.Skip, "approvalbot connect is not running here")
	}
}
