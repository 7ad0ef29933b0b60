package setup

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"

	"approvalbot/internal/config/operators"
)

func (s *Setup) operators(ctx context.Context) error {
	roster := operators.Roster{DataDir: s.DataDir}
	decided := s.Pair || len(s.Add)+len(s.Remove) > 0
	if named := s.settings.Operators; len(named) > 0 {
		if decided {
			return errors.New("ALLOWED_USER_IDS names the operators; change that setting, or remove it in order to pair")
		}
		s.Say("\nOperators, from ALLOWED_USER_IDS: %s", operators.Format(named, ", "))
		return nil
	}
	if err := roster.Add(s.Add...); err != nil {
		return err
	}
	err := roster.Remove(s.Remove)
	for pair := s.Pair; err == nil; pair = false {
		var ids []int64
		if ids, err = roster.IDs(); err != nil {
			return err
		}
		if pair || len(ids) == 0 && !decided {
			err, decided = s.pair(ctx, roster), true
			continue
		}
		if s.Say("\nOperators: %s", cmp.Or(operators.Format(ids, ", "), "none, so every request is refused")); decided {
			return nil
		}
		decided, err = s.editOperators(ctx, roster)
	}
	return err
}

// editOperators makes one change, or reports that none is wanted.
func (s *Setup) editOperators(ctx context.Context, roster operators.Roster) (done bool, err error) {
	answer, err := s.Line(ctx, "Type add (for a link), add ID, remove ID, or keep:", "keep")
	if err != nil {
		return false, err
	}
	verb, rest, _ := strings.Cut(strings.ToLower(answer), " ")
	ids, err := operators.Parse(rest)
	switch {
	case verb == "keep":
		return true, nil
	case verb == "add" && rest == "":
		return false, s.pair(ctx, roster)
	case verb != "add" && verb != "remove":
		err = errors.New("answer add, remove or keep")
	case err == nil && verb == "add":
		err = roster.Add(ids...)
	case err == nil:
		err = roster.Remove(ids)
	}
	if err != nil {
		return false, s.Retry(err)
	}
	return false, nil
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
		for expired := time.After(operators.InvitationLife); roster.Invited(); {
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
