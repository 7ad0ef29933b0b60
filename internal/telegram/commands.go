package telegram

import (
	"context"
	"slices"
	"strings"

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

// command reads "/name argument" or "/name@bot argument". A path, or a word that
// is not one of our commands, is no command: it may be the answer to a question.
func (c *Client) command(text string) (name, argument string) {
	if !looksLikeCommand(text) {
		return "", ""
	}
	words := strings.Fields(text)
	name = strings.ToLower(words[0][1:])
	if own := c.name.Load(); own != nil {
		name = strings.TrimSuffix(name, "@"+strings.ToLower(*own))
	}
	if !known(name) {
		return "", ""
	}
	return name, strings.Join(words[1:], " ")
}

// looksLikeCommand reports whether text starts with a slash and a word that is no path.
func looksLikeCommand(text string) bool {
	words := strings.Fields(text)
	return len(words) > 0 && strings.HasPrefix(words[0], "/") && !strings.ContainsAny(words[0][1:], "/.")
}

// addressee returns the bot that a leading "/command@bot" names, if there is one.
func addressee(text string) string {
	if !looksLikeCommand(text) {
		return ""
	}
	_, name, _ := strings.Cut(strings.Fields(text)[0], "@")
	return name
}

// forAnotherBot reports whether text is a command that names a bot not known to be this one.
func (c *Client) forAnotherBot(text string) bool {
	named := addressee(text)
	own := c.name.Load()
	return named != "" && (own == nil || !strings.EqualFold(named, *own))
}

// learnName makes up for a start at which Telegram could not be reached.
func (c *Client) learnName() {
	if c.name.Load() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(c.life, nameDeadline)
	defer cancel()
	if _, err := c.Identify(ctx); err != nil {
		c.log.Warn().Err(err).Msg("the bot's name is unknown, so a command with an @name was ignored")
	}
}
