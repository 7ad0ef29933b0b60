package telegram

import (
	"context"
	"errors"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"approvalbot/internal/approval"
	"approvalbot/internal/render"
)

const (
	// giveUpAfter is how long a call may keep failing. Time in our own queue does not count.
	giveUpAfter  = 30 * time.Second
	firstBackoff = 250 * time.Millisecond
	lastBackoff  = 8 * time.Second
)

var _ approval.Presenter = (*Client)(nil)

// Send implements approval.Presenter.
func (c *Client) Send(ctx context.Context, to approval.Place, m approval.Message) (approval.Place, error) {
	params := &bot.SendMessageParams{
		ChatID:             to.Chat,
		Text:               m.Text.String(),
		Entities:           entities(m.Text),
		LinkPreviewOptions: noPreview(),
		ReplyMarkup:        keyboard(m),
	}
	if to.Message != 0 {
		params.ReplyParameters = &models.ReplyParameters{MessageID: to.Message, AllowSendingWithoutReply: true}
	}
	var sent *models.Message
	err := c.persist(ctx, to.Chat, m, func(ctx context.Context) (err error) {
		sent, err = c.api.SendMessage(ctx, params)
		return err
	})
	if err != nil {
		return approval.Place{}, err
	}
	at := approval.Place{Chat: to.Chat, Message: sent.ID}
	if sent.Text != params.Text { // what the operator sees is not what we hashed
		altered := &Fault{Kind: Altered}
		c.health.sent(to.Chat, altered)
		c.errand(func() { _ = c.Disarm(c.life, at) })
		return approval.Place{}, altered
	}
	return at, nil
}

// Edit implements approval.Presenter.
func (c *Client) Edit(ctx context.Context, at approval.Place, m approval.Message) error {
	params := &bot.EditMessageTextParams{
		ChatID:             at.Chat,
		MessageID:          at.Message,
		Text:               m.Text.String(),
		Entities:           entities(m.Text),
		LinkPreviewOptions: noPreview(),
		ReplyMarkup:        keyboard(m),
	}
	return c.persist(ctx, at.Chat, m, func(ctx context.Context) error {
		_, err := c.api.EditMessageText(ctx, params)
		return err
	})
}

// Disarm implements approval.Presenter.
func (c *Client) Disarm(ctx context.Context, at approval.Place) error {
	return c.persist(ctx, at.Chat, approval.Message{Patient: true}, func(ctx context.Context) error {
		_, err := c.api.EditMessageReplyMarkup(ctx, &bot.EditMessageReplyMarkupParams{ChatID: at.Chat, MessageID: at.Message})
		return err
	})
}

// persist makes a call in its turn, and again while its faults may pass.
func (c *Client) persist(ctx context.Context, chat int64, m approval.Message, call func(context.Context) error) error {
	var failing time.Duration
	for backoff := firstBackoff; ; backoff = min(2*backoff, lastBackoff) {
		if err := c.pacer.wait(ctx, chat, m); err != nil {
			return err
		}
		began := time.Now()
		allowed := callDeadline
		if !m.Patient {
			allowed = giveUpAfter - failing
		}
		attempt, cancel := context.WithTimeout(c.life, allowed)
		fault, _ := errors.AsType[*Fault](once(attempt, call))
		cancel()
		switch {
		case fault == nil || fault.Kind == unchanged:
			c.health.sent(chat, nil)
			return nil
		case c.life.Err() != nil:
			return c.life.Err()
		case fault.Kind == gone:
			return fault
		}
		c.health.sent(chat, fault)
		pause := backoff
		if fault.Kind == Limited {
			pause = fault.retryAfter
			c.pacer.pause(chat, pause)
		}
		failing += time.Since(began) + pause
		outOfTime := !m.Patient && failing >= giveUpAfter
		if !fault.passing() || outOfTime {
			return fault
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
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
func keyboard(m approval.Message) models.ReplyMarkup {
	if len(m.Buttons) == 0 {
		return nil
	}
	rows := make([][]models.InlineKeyboardButton, len(m.Buttons))
	for i, row := range m.Buttons {
		for _, b := range row {
			rows[i] = append(rows[i], models.InlineKeyboardButton{Text: b.Label.String(), CallbackData: b.Token})
		}
	}
	return &models.InlineKeyboardMarkup{InlineKeyboard: rows}
}
