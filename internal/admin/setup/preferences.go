package setup

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"approvalbot/internal/config"
)

// preferences asks about what no flag or variable has decided, and stores what changes.
func (s *Setup) preferences(ctx context.Context) error {
	given := s.settings.Transient()
	changes := config.Values{}
	if given[config.ShowDiffs] == "" {
		s.Say("\nCards show commands, scripts and file names. Bot chats are not end-to-end encrypted.")
		s.Explain("A card shows the commands behind npm run or make (APPROVAL_SHOW_TASKS), but no file body and none of the model's prose (APPROVAL_SHOW_REASON) unless you choose so.")
		diffs, err := s.Confirm(ctx, "May diffs go to Telegram when you tap Show diff?", s.settings.ShowDiffs)
		if err != nil {
			return err
		}
		if diffs != s.settings.ShowDiffs {
			changes[config.ShowDiffs] = strconv.FormatBool(diffs)
		}
	}
	if given[config.Delay] == "" {
		delay, err := s.askDelay(ctx)
		if err != nil {
			return err
		}
		if delay != s.settings.Delay {
			changes[config.Delay] = delay.String()
		}
	}
	return s.store(ctx, changes)
}

func (s *Setup) askDelay(ctx context.Context) (time.Duration, error) {
	for {
		answer, err := s.Line(ctx, "How long should a card wait, in case you answer at the terminal?", s.settings.Delay.String())
		if err != nil {
			return 0, err
		}
		delay, problem := parseDelay(answer, s.settings)
		if problem == nil {
			return delay, nil
		}
		if err := s.Retry(problem); err != nil {
			return 0, err
		}
	}
}

// parseDelay takes a delay that is shorter than the timeout, or the present one.
func parseDelay(answer string, settings config.Settings) (time.Duration, error) {
	delay, err := config.ParseDuration(answer)
	usable := delay < settings.Timeout || delay == settings.Delay
	if err != nil || !usable {
		return 0, fmt.Errorf("give a duration such as 0s or 20s, shorter than the timeout of %v", settings.Timeout)
	}
	return delay, nil
}
