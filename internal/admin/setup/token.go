package setup

import (
	"context"
	"errors"

	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/config"
	"approvalbot/internal/telegram"
)

// token stores only a token that Telegram has accepted.
func (s *Setup) token(ctx context.Context) error {
	if s.settings.Token != nil {
		err := s.check(ctx, s.settings.Token)
		transient := s.settings.Transient()
		given := transient[config.BotToken] != "" || transient[config.BotTokenFile] != ""
		if given && err == nil {
			return s.store(ctx, config.Values{config.BotToken: transient[config.BotToken], config.BotTokenFile: transient[config.BotTokenFile]})
		}
		if given || !telegram.Is(err, telegram.Unauthorized) {
			return err
		}
		s.Say("Telegram no longer accepts the stored token. For the same bot's current one, open https://t.me/BotFather and send /token.")
		return s.askToken(ctx)
	}
	s.Say("In Telegram, open https://t.me/BotFather, send /newbot, and answer its two questions.")
	return s.askToken(ctx)
}

func (s *Setup) askToken(ctx context.Context) error {
	for {
		typed, err := s.Secret(ctx, "Paste the token that it gives you (it will not show):")
		if errors.Is(err, prompt.ErrNoAnswer) {
			return errors.New("no bot token was given; type it, pipe it in, or pass --telegram-bot-token-file")
		}
		if err != nil {
			return err
		}
		token, err := config.ParseToken(typed)
		if err == nil {
			err = s.check(ctx, token)
		}
		if err == nil {
			return s.store(ctx, config.Values{config.BotToken: token(), config.BotTokenFile: ""})
		}
		if err := s.Retry(err); err != nil {
			return err
		}
	}
}

func (s *Setup) check(ctx context.Context, token config.Token) error {
	settings := s.settings
	settings.Token = token
	client, err := telegram.New(settings, s.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	if s.botName, err = client.Identify(ctx); err != nil {
		return err
	}
	s.Say("The bot is @%s.", s.botName)
	return client.CheckWebhook(ctx)
}
