package telegram

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"approvalbot/internal/approval"
	"approvalbot/internal/render"
)

// No command approves anything: text on a card can be made to look like one.
var commands = []models.BotCommand{
	{Command: "pending", Description: "List the waiting requests, and fetch their cards"},
	{Command: "here", Description: "Hand every request back to the terminal; /here 2h ends by itself"},
	{Command: "away", Description: "Send requests here again"},
	{Command: "grants", Description: "List and revoke session grants"},
	{Command: "status", Description: "Show the daemon's health"},
	{Command: "help", Description: "Explain how to answer"},
}

func known(name string) bool {
	return name == "start" || slices.ContainsFunc(commands, func(c models.BotCommand) bool { return c.Command == name })
}

func (c *Client) registerCommands() {
	err := once(c.life, func(ctx context.Context) error {
		_, err := c.api.SetMyCommands(ctx, &bot.SetMyCommandsParams{Commands: commands})
		return err
	})
	if err != nil && c.life.Err() == nil {
		c.log.Warn().Err(err).Msg("the command menu was not registered; commands still work when typed")
	}
}

func (c *Client) run(command, argument string, by approval.Actor) approval.Message {
	broker := c.inbox.Broker
	var text render.Text
	switch command {
	case "pending":
		return broker.Pending()
	case "grants":
		return broker.Grants()
	case "status":
		text = render.Quote("Status", c.inbox.Status())
	case "here":
		text = c.here(argument, by)
	case "away":
		broker.SetHere(false, by)
		text = render.Say("You are away. Requests come here again, until /here.")
	default:
		help := "Tap a button on a card, or reply to the card: just yes allows, and no with a reason denies.\n"
		for _, c := range commands {
			help += "\n/" + c.Command + " · " + c.Description
		}
		text = render.Say(help)
	}
	return approval.Message{Text: text}
}

// longestStay is the most that /here takes as its time.
const longestStay = 24 * time.Hour

// shortUnits spells a time as time.ParseDuration reads it.
var shortUnits = strings.NewReplacer(" ", "", "hours", "h", "hour", "h", "hrs", "h", "hr", "h", "minutes", "m", "minute", "m", "mins", "m", "min", "m")

func (c *Client) here(howLong string, by approval.Actor) render.Text {
	const handedBack = "You are at the terminal. Agents' requests are handed back at once, until "
	if howLong == "" {
		c.inbox.Broker.SetHere(true, by)
		return render.Say(handedBack + "/away.")
	}
	stay, err := time.ParseDuration(shortUnits.Replace(strings.ToLower(howLong)))
	if err != nil || stay <= 0 || stay > longestStay {
		return render.Say("Nothing changed: /here takes a time of up to 24 hours, such as /here 2h or /here 45m. With no time, it lasts until /away.")
	}
	until := time.Now().Add(stay)
	c.inbox.Broker.SetHereUntil(until, by)
	return render.Say(handedBack + render.Clock(until) + " or /away.")
}
