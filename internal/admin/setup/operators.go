package setup

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"

	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
)

var errNamed = errors.New("ALLOWED_USER_IDS names the operators; change that setting, or remove it in order to pair")

func (s *Setup) changesOperators() bool { return s.Pair || len(s.Add)+len(s.Remove) > 0 }

// removeOperators comes before every other step, so that no fault of the token, the
// network or another setting keeps someone in.
func (s *Setup) removeOperators() error {
	settings, settingsErr := config.Load(s.DataDir, s.Given)
	if len(settings.Operators) > 0 {
		return errNamed
	}
	roster := operators.Roster{DataDir: s.DataDir}
	if err := roster.Remove(s.Remove); err != nil {
		return err
	}
	ids, err := roster.IDs()
	s.Say("Removed %s.", operators.Format(s.Remove, ", "))
	if s.onlyRemoves() {
		s.listOperators(ids)
	}
	return errors.Join(err, settingsErr)
}

// onlyRemoves reports whether the flags ask for nothing but a removal.
func (s *Setup) onlyRemoves() bool {
	givesSetting := slices.ContainsFunc(slices.Collect(maps.Values(s.Given)), func(value string) bool { return value != "" })
	namesAgent := slices.ContainsFunc(s.Agents, func(name string) bool { return name != "none" })
	return len(s.Add) == 0 && !s.Pair && !s.TestCard && !givesSetting && !namesAgent
}

func (s *Setup) listOperators(ids []int64) {
	s.Say("\nOperators: %s", cmp.Or(operators.Format(ids, ", "), "none, so every request is refused"))
}

func (s *Setup) operators(ctx context.Context) error {
	roster := operators.Roster{DataDir: s.DataDir}
	decided := s.changesOperators()
	if named := s.settings.Operators; len(named) > 0 {
		if decided {
			return errNamed
		}
		s.Say("\nOperators, from ALLOWED_USER_IDS: %s", operators.Format(named, ", "))
		return nil
	}
	added := slices.DeleteFunc(s.Add, func(id int64) bool { return slices.Contains(s.Remove, id) })
	if err := roster.Add(added...); err != nil {
		return err
	}
	if s.Pair {
		if err := s.pair(ctx, roster); err != nil {
			return err
		}
	}
	return s.reviewOperators(ctx, roster, decided)
}

// reviewOperators lists the operators. Until they are decided it offers changes,
// or a pairing if there is nobody.
func (s *Setup) reviewOperators(ctx context.Context, roster operators.Roster, decided bool) error {
	for {
		ids, err := roster.IDs()
		if err != nil {
			return err
		}
		if len(ids) == 0 && !decided {
			if err := s.pair(ctx, roster); err != nil {
				return err
			}
			decided = true
			continue
		}
		s.listOperators(ids)
		if decided {
			return nil
		}
		decided, err = s.editOperators(ctx, roster)
		if err != nil {
			return err
		}
	}
}

// editOperators makes one change, or reports that none is wanted.
func (s *Setup) editOperators(ctx context.Context, roster operators.Roster) (done bool, err error) {
	answer, err := s.Line(ctx, "Type add (for a link), add ID, remove ID, or keep:", "keep")
	if err != nil {
		return false, err
	}
	verb, rest, _ := strings.Cut(strings.ToLower(answer), " ")
	if verb == "keep" {
		return true, nil
	}
	if verb == "add" && rest == "" {
		return false, s.pair(ctx, roster)
	}
	if err := changeRoster(roster, verb, rest); err != nil {
		return false, s.Retry(err)
	}
	return false, nil
}

func changeRoster(roster operators.Roster, verb, list string) error {
	if verb != "add" && verb != "remove" {
		return errors.New("answer add, remove or keep")
	}
	ids, err := operators.Parse(list)
	if err != nil {
		return err
	}
	if verb == "add" {
		return roster.Add(ids...)
	}
	return roster.Remove(ids)
}

func (s *Setup) pair(ctx context.Context, roster operators.Roster) error {
	if !s.Private() {
		return errors.New("a pairing link is shown only on a terminal; run this in one, or pass --operator with a numeric Telegram id")
	}
	if s.running && s.stale {
		return errors.New("the running daemon has the old settings; restart it, and run setup again to pair")
	}
	return s.withDaemon(ctx, func() error {
		link, err := roster.Invite(s.botName)
		if err != nil {
			return err
		}
		defer func() { _ = roster.Uninvite() }()
		code, err := qrcode.New(link, qrcode.Low)
		if err != nil {
			return err
		}
		s.Say("\nScan this or open the link, and press Start. Whoever does so first, within %.0f minutes, may approve.\n\n%s\n%s",
			operators.InvitationLife.Minutes(), code.ToSmallString(false), link)
		expired := time.After(operators.InvitationLife)
		for roster.Invited() {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-expired:
				return operators.ErrExpired
			case <-time.After(100 * time.Millisecond):
			}
		}
		s.Say("The link has been used.")
		return nil
	})
}
