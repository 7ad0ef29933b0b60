package telegram

import (
	"context"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

const probeText = "approvalbot doctor is checking that cards can be sent here."

// Probe fails unless a card could be sent to a chat and topic; topic zero is the general one.
// Only a send shows that a topic is open, so it sends a silent message and then deletes it.
func (c *Client) Probe(ctx context.Context, chat int64, topic int) error {
	var sent *models.Message
	err := once(ctx, func(ctx context.Context) (err error) {
		params := &bot.SendMessageParams{ChatID: chat, MessageThreadID: topic, Text: probeText, DisableNotification: true}
		sent, err = c.api.SendMessage(ctx, params)
		return err
	})
	if err != nil {
		return err
	}
	_ = once(ctx, func(ctx context.Context) error { // a message that stays does no harm
		_, err := c.api.DeleteMessage(ctx, &bot.DeleteMessageParams{ChatID: chat, MessageID: sent.ID})
		return err
	})
	if missedTopic(sent, topic) {
		return noTopics()
	}
	return nil
}
