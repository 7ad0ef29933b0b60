package telegram

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"approvalbot/internal/approval"
	"approvalbot/internal/render"
)

// No command approves anything: text on a card can be made to look like one.
var commands = []models.BotCommand{
	{Command: "pending", Description: "List the waiting requests, and fetch their cards"},
	{Command: "here", Description: "Hand requests back to the terminal; add a host, a time such as 2h, or both"},
	{Command: "away", Description: "Send requests here again"},
	{Command: "grants", Description: "List and revoke session grants"},
	{Command: "status", Description: "Show the daemon's health"},
	{Command: "id", Description: "Show the ids of this chat and topic, for a route"},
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

func (c *Client) run(command, argument string, m *models.Message) approval.Message {
	by, in := actor(m.From), audienceOf(m)
	broker := c.inbox.Broker
	var text render.Text
	switch command {
	case "pending":
		return broker.Pending(in)
	case "grants":
		return broker.Grants(in)
	case "status":
		text = render.Quote("Status", c.inbox.Status())
	case "here":
		text = c.here(argument, by, sentAt(m))
	case "away":
		text = c.away(argument, by)
	default:
		help := "Tap a button on a card, or reply to the card: just yes allows, and no with a reason denies.\n"
		for _, c := range commands {
			help += "\n/" + c.Command + " · " + c.Description
		}
		text = render.Say(help)
	}
	return approval.Message{Text: text}
}

// ids gives the lines that a route to this chat needs.
func ids(by approval.Actor, in approval.Audience) render.Text {
	lines := fmt.Sprintf("chat = %d", in.Chat)
	if in.Topic != 0 {
		lines += fmt.Sprintf("\ntopic = %d", in.Topic)
	}
	return render.Quote(fmt.Sprintf("Your own id is %d. A route in routes.toml sends cards here with:", by.ID), lines)
}
