package telegram

import (
	"context"
	"runtime/debug"
	"slices"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/chat"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/render"
)

// maxErrands bounds the responses in progress. More are dropped; no decision depends on one.
const maxErrands = 2 * approval.MaxOpen

// nameDeadline bounds the one wait for the network that can hold up later updates.
const nameDeadline = 3 * time.Second

// An Inbox is where updates go.
type Inbox struct {
	chat.Chat
	Roster operators.Roster
}

// Listen polls until ctx ends. Updates are handled in order. A handler waits for
// the network only to learn the bot's name, if that is still unknown.
func (c *Client) Listen(ctx context.Context, inbox *Inbox) {
	c.inbox = inbox
	c.health.watch(inbox.Broker.SendsTo, inbox.Broker.Reachable)
	c.errand(c.registerCommands)
	c.api.Start(ctx)
}

func (c *Client) errand(run func()) {
	select {
	case c.errandSlots <- struct{}{}:
		c.errands.Go(func() {
			defer func() { <-c.errandSlots }()
			defer c.survive()
			run()
		})
	default:
	}
}

// survive, when deferred, confines a panic to one update. Its value can hold a message, so only the stack is logged.
func (c *Client) survive() {
	if recover() != nil {
		c.log.Error().Bytes("stack", debug.Stack()).Msg("an update was dropped after a panic; please report this")
	}
}

func (c *Client) receive(u *models.Update) {
	defer c.survive()
	switch {
	case c.inbox == nil:
	case u.CallbackQuery != nil:
		c.tapped(u.CallbackQuery)
	case u.Message != nil && u.Message.From != nil:
		c.typed(u.Message)
	}
}

func actor(u *models.User) cards.Actor { return cards.Actor{ID: u.ID, Name: u.FirstName} }

func (c *Client) tapped(q *models.CallbackQuery) {
	tap := cards.Tap{Actor: actor(&q.From), Token: q.Data}
	if stub := q.Message.InaccessibleMessage; stub != nil {
		tap.On.Chat = stub.Chat.ID
	}
	if m := q.Message.Message; m != nil {
		tap.On = placeOf(m)
		tap.Topic = audienceOf(m).Topic
		tap.Text = m.Text
	}
	c.inbox.Tap(tap, func(f cards.Feedback) {
		c.errand(func() {
			_ = once(c.life, func(ctx context.Context) error {
				_, err := c.api.AnswerCallbackQuery(ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: q.ID, Text: f.Text.String(), ShowAlert: !f.Taken})
				return err
			})
			switch {
			case tap.On.Message == 0:
			case f.Redraw != nil:
				_ = c.Edit(c.life, tap.On, *f.Redraw)
			case f.Orphan:
				_ = c.Disarm(c.life, tap.On)
			}
		})
	})
}

// fresh reports whether a person typed m just now. Edits arrive as another kind of update.
func fresh(m *models.Message) bool {
	secondHand := m.ForwardOrigin != nil || m.ViaBot != nil
	notAPerson := m.SenderChat != nil || m.From.IsBot
	notNow := m.IsFromOffline || m.EditDate != 0
	return !secondHand && !notAPerson && !notNow
}

// sentAt returns the latest moment at which m can have been sent, since its date is in whole seconds.
func sentAt(m *models.Message) time.Time {
	age := time.Since(time.Unix(int64(m.Date)+1, 0))
	return time.Now().Add(-max(age, 0))
}

func placeOf(m *models.Message) cards.Place { return cards.Place{Chat: m.Chat.ID, Message: m.ID} }

// audienceOf returns m's chat and topic. A reply in a group without topics has a thread id too.
func audienceOf(m *models.Message) routing.Audience {
	in := routing.Audience{Chat: m.Chat.ID}
	if m.IsTopicMessage {
		in.Topic = m.MessageThreadID
	}
	return in
}

func isPrivate(m *models.Message) bool { return m.Chat.ID == m.From.ID }

func fromAnonymousAdmin(m *models.Message) bool {
	return m.SenderChat != nil && m.SenderChat.ID == m.Chat.ID
}

// repliesToUs reports whether m replies to one of the bot's messages. In a topic,
// a message that is no reply points at the one that made the topic.
func (c *Client) repliesToUs(m *models.Message) bool {
	to := m.ReplyToMessage
	switch {
	case to == nil || to.ForumTopicCreated != nil:
		return false
	case m.IsTopicMessage && to.ID == m.MessageThreadID:
		return false
	case to.From == nil:
		return true
	case isPrivate(m):
		return to.From.IsBot
	}
	return to.From.IsBot && to.From.ID == c.api.ID()
}

func (c *Client) typed(m *models.Message) {
	respond := func(text render.Text) { c.respond(m, cards.Message{Text: text}) }
	broker := c.inbox.Broker
	inOurChat := isPrivate(m) || broker.Uses(m.Chat.ID)
	fromOperator := broker.IsOperator(m.From.ID)
	if fromOperator && addressee(m.Text) != "" {
		c.learnName()
	}
	command, argument := c.command(m.Text)
	isReply := c.repliesToUs(m) && !c.forAnotherBot(m.Text)
	namesUs := addressee(m.Text) != "" && !c.forAnotherBot(m.Text)
	meantForUs := isPrivate(m) || isReply || namesUs || command != ""
	mayPair := command == "start" && isPrivate(m) && fresh(m)
	if mayPair && c.pair(argument, m.From.ID, respond) {
		return
	}
	switch {
	case command == "id" && fromOperator && fresh(m): // in any group, since a route cannot name one before its id is known
		c.run(command, argument, m)
	case !inOurChat || !meantForUs: // a group's own talk
	case fromAnonymousAdmin(m):
		respond(render.Say("Nothing was decided: you are writing anonymously, so I cannot tell who you are. Please tap a button on the card instead."))
	case !fromOperator:
	case !fresh(m):
		respond(render.Say("Nothing was decided: only text that you type just now counts."))
	case command != "":
		c.run(command, argument, m)
	case isReply:
		broker.Reply(replyOf(m), func(f cards.Feedback) {
			if !f.Taken { // otherwise the card says it
				c.respond(m, f.Message())
			}
		})
	case looksLikeCommand(m.Text) && !c.forAnotherBot(m.Text):
		respond(render.Say("No such command. Nothing was decided. /help lists the commands."))
	default:
		respond(render.Say("Nothing was decided. Tap a button, or reply to the card that you mean. /help says more."))
	}
}

func (c *Client) run(name, argument string, m *models.Message) {
	c.respond(m, c.inbox.Run(chat.Command{Name: name, Argument: argument, By: actor(m.From), In: audienceOf(m), Sent: sentAt(m)}))
}

func replyOf(m *models.Message) cards.Reply {
	return cards.Reply{
		Actor:      actor(m.From),
		To:         cards.Place{Chat: m.Chat.ID, Message: m.ReplyToMessage.ID},
		Quoted:     m.ReplyToMessage.Text,
		Message:    m.ID,
		Text:       m.Text,
		Formatted:  slices.ContainsFunc(m.Entities, dropsCharacters),
		BeforeEdit: m.Date < m.ReplyToMessage.EditDate,
	}
}

// dropsCharacters is true of the styles that an app makes of typed characters such as ** and __. In a code block they stay.
func dropsCharacters(e models.MessageEntity) bool {
	return slices.Contains([]models.MessageEntityType{"bold", "italic", "underline", "strikethrough", "spoiler", "code", "text_link", "custom_emoji"}, e.Type)
}

func (c *Client) respond(to *models.Message, m cards.Message) {
	m.Urgent = true
	m.Topic = audienceOf(to).Topic
	c.errand(func() { _, _ = c.Send(c.life, placeOf(to), m) }) // Send logs its failures
}
