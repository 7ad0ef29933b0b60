package approval

import (
	"approvalbot/internal/approval/notices"
	"approvalbot/internal/render"
)

// notice returns a notice about a session. It has no text if notices are off, or if what is empty.
func (b *Broker) notice(from Source, directory, what, lastMessage string) notices.Notice {
	n := notices.Notice{Session: from.ref(b.key), Subject: from.subject(directory)}
	if !b.Notices || what == "" {
		return n
	}
	if !b.QuoteLast {
		lastMessage = ""
	}
	n.Text = render.Notice(from.Provider, from.Origin.Host, directory, what, lastMessage)
	return n
}

// news returns what an operator would be told of e, if anything.
func (e *Event) news() string {
	switch {
	case e.Kind == Waiting:
		return "is waiting at the terminal for something that cannot be answered here"
	case e.Agent != "":
		return ""
	case e.Kind == TurnEnded && !e.Busy:
		return "has finished"
	case e.Kind == TurnFailed:
		return "stopped on an error"
	}
	return ""
}

func (b *Broker) announceTerminalOnly(a *ask) {
	r := a.request
	b.notifier.Announce(b.notice(r.Source, r.Snapshot.Directory.Raw, "has a question that must be answered at the terminal", ""))
}

func (b *Broker) sendNotice(n notices.Notice) {
	defer b.survive()
	for _, chat := range b.router.Route(n.Subject, b.Operators()).Chats {
		_, _ = b.Presenter.Send(b.life, Place{Chat: chat}, Message{Text: n.Text, Session: n.Session}) // the presenter logs its failures
	}
}
