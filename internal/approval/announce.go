package approval

import (
	"cmp"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/notices"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/render"
)

// notice returns a notice about a session. It says nothing if notices are off, or if what is empty.
func (b *Broker) notice(from action.Source, directory, what, lastMessage string) notices.Notice {
	n := notices.Notice{Session: sessionRef(from, b.key), Subject: subjectOf(from, directory)}
	if !b.Notices {
		return n
	}
	n.News = render.News{Provider: from.Provider, Host: from.Origin.Host, Directory: directory, Session: from.Session, What: what}
	if b.QuoteLast {
		n.News.Said = lastMessage
	}
	return n
}

// newsOf returns what an operator would be told of e, if anything.
func newsOf(e *action.Event) string {
	switch {
	case e.Kind == action.Waiting:
		return "is waiting at the terminal for something that cannot be answered here"
	case e.Agent != "":
		return ""
	case e.Kind == action.TurnEnded && !e.Busy:
		return "has finished"
	case e.Kind == action.TurnFailed:
		return "stopped on an error"
	case e.Kind == action.SessionEnded:
		return "has ended its session"
	}
	return ""
}

// closing completes the notice of a turn's or a session's end, which tells of each copy once. Only an error calls for action.
func (s *session) closing(n notices.Notice, how action.EventKind) notices.Notice {
	n.News.Grants = s.grantsGiven
	n.News.GrantUses = s.grantUses
	n.News.Counts = s.inTurn
	if s.inTurn.Copies > 0 && n.News.Provider != (action.Provider{}) { // or else notices are off
		n.News.What = cmp.Or(n.News.What, "has stopped")
	}
	s.inTurn = render.Counts{}
	n.Silent = how != action.TurnFailed
	return n
}

func (b *Broker) announceTerminalOnly(e *entry) {
	r := e.request
	n := b.notice(r.Source, r.Snapshot.Directory.Raw, "has a question that must be answered at the terminal", "")
	n.Subject = r.Subject()
	b.notifier.Announce(n)
}

// announceRuledOut tells of a rule's denial, unless its host has had too many. The ledger has them all.
func (b *Broker) announceRuledOut(e *entry) {
	if !e.session.host.denials.Allow() {
		return
	}
	r := e.request
	n := b.notice(r.Source, r.Snapshot.Directory.Raw, "was denied a call by a rule", "")
	n.News.Denied = &r.Snapshot
	n.Subject = r.Subject()
	n.Silent = true
	b.notifier.Announce(n)
}

func (b *Broker) sendNotice(n notices.Notice) {
	defer b.survive(nil)
	policy := b.Policy()
	route := policy.Route(n.Subject)
	if b.Presence.Stays().Attend(n.Subject.Host, route, policy.Operators) {
		return
	}
	m := cards.Message{Text: n.News.Text(), Topic: route.Topic, Silent: n.Silent, Session: n.Session}
	for _, chat := range route.Chats {
		to := routing.Audience{Chat: chat, Topic: route.Topic}
		if to.Sees(route) {
			_, _ = b.Presenter.Send(b.desk.Life, cards.Place{Chat: chat}, m) // the presenter logs its failures
		}
	}
}
