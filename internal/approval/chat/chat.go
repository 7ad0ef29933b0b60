// Package chat answers the commands that operators type, and the buttons of their lists.
// No command approves anything: text on a card can be made to look like one.
package chat

import (
	"fmt"
	"time"

	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/render"
)

// A Chat is the operators' side of one broker.
type Chat struct {
	Broker *approval.Broker
	Status func() string
	Hosts  func() []string // this machine and those that have joined; may be nil
}

// A MenuItem is a command as the bot's menu has it.
type MenuItem struct{ Name, Description string }

// Menu lists the commands.
var Menu = []MenuItem{
	{"pending", "List the waiting requests, and fetch their cards"},
	{"sessions", "List the live sessions, and what each is doing"},
	{"stop", "Stop the agents until /go; add a host to stop only that one"},
	{"go", "Let stopped agents work again; add a host for only that one"},
	{"here", "Hand requests back to the terminal; add a host, a time such as 2h, or both"},
	{"away", "Send requests here again"},
	{"grants", "List and revoke grants"},
	{"status", "Show the daemon's health"},
	{"id", "Show the ids of this chat and topic, for a route"},
	{"help", "Explain how to answer"},
}

// A Command is one that an operator has typed.
type Command struct {
	Name, Argument string
	By             cards.Actor
	In             routing.Audience
	Sent           time.Time
}

// Run carries out a command, and returns the response.
func (c *Chat) Run(command Command) cards.Message {
	var text render.Text
	switch command.Name {
	case "pending":
		return c.Pending(command.In)
	case "grants":
		return c.Grants(command.In)
	case "status":
		text = render.Quote("Status", c.Status())
	case "sessions":
		text = c.sessions(command.In)
	case "stop":
		text = c.stop(command)
	case "go":
		text = c.resume(command)
	case "here":
		text = c.here(command.Argument, command.By, command.Sent)
	case "away":
		text = c.away(command.Argument, command.By)
	case "id":
		text = ids(command.By, command.In)
	default:
		help := "Tap a button on a card, or reply to the card: just yes allows, and no with a reason denies. Start with stop to end the turn too.\n"
		for _, item := range Menu {
			help += "\n/" + item.Name + " · " + item.Description
		}
		text = render.Say(help)
	}
	return cards.Message{Text: text}
}

// ids gives the lines that a route to this chat needs.
func ids(by cards.Actor, in routing.Audience) render.Text {
	lines := fmt.Sprintf("chat = %d", in.Chat)
	if in.Topic != 0 {
		lines += fmt.Sprintf("\ntopic = %d", in.Topic)
	}
	return render.Quote(fmt.Sprintf("Your own id is %d. A route in routes.toml sends cards here with:", by.ID), lines)
}
