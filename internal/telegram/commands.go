package telegram

import (
	"context"
	"slices"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"approvalbot/internal/approval"
	"approvalbot/internal/render"
)

// No command approves anything: text on a card can be made to look like one.
var commands = []models.BotCommand{
	{Command: "pending", Description: "List the open requests"},
	{Command: "here", Description: "Hand every request back to the terminal"},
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

func (c *Client) run(command string, by approval.Actor) approval.Message {
	broker := c.inbox.Broker
	var text render.Text
	switch command {
	case "pending":
		text = broker.Pending()
	case "grants":
		return broker.Grants()
	case "status":
		text = render.Quote("Status", c.inbox.Status())
	case "here":
		broker.SetHere(true, by)
		text = render.Say("You are at the terminal. Agents' requests are handed back at once, until /away.")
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
