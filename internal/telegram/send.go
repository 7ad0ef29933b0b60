package telegram

import (
	"context"
	"errors"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/render"
)

var _ cards.Presenter = (*Client)(nil)

// Send implements cards.Presenter.
func (c *Client) Send(ctx context.Context, to cards.Place, m cards.Message) (cards.Place, error) {
	pending, err := c.pacer.beginSend(to.Chat, m.Patient)
	if err != nil {
		return cards.Place{}, err
	}
	defer c.pacer.endSend(to.Chat, pending)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	done := make(chan sendResult, 1)
	go func() {
		defer func() {
			if recover() != nil { // the value could hold request text
				done <- sendResult{err: errors.New("an internal error stopped a send")}
			}
		}()
		at, err := c.send(ctx, to, m)
		done <- sendResult{at: at, err: err}
	}()
	select {
	case result := <-done:
		return result.at, result.err
	case fault := <-pending.givenUp:
		if len(m.Buttons) > 0 {
			go c.withdrawIfDelivered(done)
		}
		return cards.Place{}, fault
	}
}

type sendResult struct {
	at  cards.Place
	err error
}

// withdrawIfDelivered closes a card that was on the wire when we gave up on it.
func (c *Client) withdrawIfDelivered(done <-chan sendResult) {
	result := <-done
	if result.err != nil || c.Disarm(c.life, result.at) != nil {
		return
	}
	words := render.Say("Telegram confirmed this card too late, so it is closed with no decision.")
	_, _ = c.Send(c.life, result.at, cards.Message{Text: words}) // Send logs its failures
}

func (c *Client) send(ctx context.Context, to cards.Place, m cards.Message) (cards.Place, error) {
	params := &bot.SendMessageParams{
		ChatID:              to.Chat,
		MessageThreadID:     m.Topic,
		Text:                m.Text.String(),
		Entities:            entities(m.Text),
		LinkPreviewOptions:  noPreview(),
		ReplyMarkup:         keyboard(m),
		DisableNotification: m.Silent,
	}
	if to.Message != 0 {
		params.ReplyParameters = &models.ReplyParameters{MessageID: to.Message, AllowSendingWithoutReply: true}
	}
	var sent *models.Message
	call := func(ctx context.Context) (err error) {
		sent, err = c.api.SendMessage(ctx, params)
		return err
	}
	if err := c.persist(ctx, delivery{chat: to.Chat, message: m, isSend: true, call: call}); err != nil {
		return cards.Place{}, err
	}
	at := cards.Place{Chat: to.Chat, Message: sent.ID}
	if sent.Text != params.Text { // what the operator sees is not what we hashed
		altered := &Fault{Kind: Altered}
		c.health.sent(destination{to.Chat, m.Topic}, altered)
		c.errand(func() { _ = c.Disarm(c.life, at) })
		return cards.Place{}, altered
	}
	if missedTopic(sent, m.Topic) { // the same people read it, so it stands
		c.health.sent(destination{to.Chat, m.Topic}, noTopics())
	}
	return at, nil
}

// missedTopic reports whether a message is outside the topic that it was sent to.
// Telegram ignores the topic, with no error, in a group that has none.
func missedTopic(sent *models.Message, topic int) bool {
	return topic != 0 && (!sent.IsTopicMessage || sent.MessageThreadID != topic)
}

// Edit implements cards.Presenter.
func (c *Client) Edit(ctx context.Context, at cards.Place, m cards.Message) error {
	params := &bot.EditMessageTextParams{
		ChatID:             at.Chat,
		MessageID:          at.Message,
		Text:               m.Text.String(),
		Entities:           entities(m.Text),
		LinkPreviewOptions: noPreview(),
		ReplyMarkup:        keyboard(m),
	}
	call := func(ctx context.Context) error {
		_, err := c.api.EditMessageText(ctx, params)
		return err
	}
	return c.persist(ctx, delivery{chat: at.Chat, message: m, call: call})
}

// Disarm implements cards.Presenter.
func (c *Client) Disarm(ctx context.Context, at cards.Place) error {
	call := func(ctx context.Context) error {
		_, err := c.api.EditMessageReplyMarkup(ctx, &bot.EditMessageReplyMarkupParams{ChatID: at.Chat, MessageID: at.Message})
		return err
	}
	return c.persist(ctx, delivery{chat: at.Chat, message: cards.Message{Closing: true, Patient: true}, call: call})
}

func noPreview() *models.LinkPreviewOptions { return &models.LinkPreviewOptions{IsDisabled: new(true)} }

func entities(t render.Text) (list []models.MessageEntity) {
	for _, e := range t.Entities() {
		kind := models.MessageEntityTypeCode
		if e.Block {
			kind = models.MessageEntityTypePre
		}
		list = append(list, models.MessageEntity{Type: kind, Offset: e.Offset, Length: e.Length})
	}
	return list
}

// keyboard returns an untyped nil for no buttons: Telegram refuses an empty keyboard.
func keyboard(m cards.Message) models.ReplyMarkup {
	if len(m.Buttons) == 0 {
		return nil
	}
	rows := make([][]models.InlineKeyboardButton, len(m.Buttons))
	for i, row := range m.Buttons {
		for _, b := range row {
			rows[i] = append(rows[i], models.InlineKeyboardButton{Text: b.Label.String(), CallbackData: b.Token, Style: styleOf(b.Tone)})
		}
	}
	return &models.InlineKeyboardMarkup{InlineKeyboard: rows}
}

func styleOf(tone cards.Tone) string {
	switch tone {
	case cards.Allowing:
		return "success"
	case cards.Denying:
		return "danger"
	}
	return ""
}
