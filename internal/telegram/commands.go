package telegram

import (
	"context"
	"slices"

	"approvalbot/internal/approval/chat"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

func known(name string) bool {
	return name == "start" || slices.ContainsFunc(chat.Menu, func(item chat.MenuItem) bool { return item.Name == name })
}

func (c *Client) registerCommands() {
	var commands []models.BotCommand
	for _, item := range chat.Menu {
		commands = append(commands, models.BotCommand{Command: item.Name, Description: item.Description})
	}
	err := once(c.life, func(ctx context.Context) error {
		_, err := c.api.SetMyCommands(ctx, &bot.SetMyCommandsParams{Commands: commands})
		return err
	})
	if err != nil && c.life.Err() == nil {
		c.log.Warn().Err(err).Msg("the command menu was not registered; commands still work when typed")
	}
}
