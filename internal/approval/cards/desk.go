package cards

import (
	"context"

	"approvalbot/internal/approval/ask"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// A Desk makes the calls for every ask. Its methods block, and the presenter logs their failures.
type Desk struct {
	Presenter Presenter
	Journal   *journal.Journal
	Life      context.Context // ends the calls that outlive their request
}

// Call does one job for a card, and reports each thing that came of it.
func (d Desk) Call(ctx context.Context, f *Face, call ask.Call, report func(ask.Event)) {
	place, err := d.do(ctx, f, call)
	report(ask.Returned{Call: call, Place: place, Failed: err != nil})
	if call.Job != ask.Move || err != nil {
		return
	}
	moved := f.message(f.Card.Status("Moved: this request has a newer card below"))
	moved.Closing = true
	moved.Patient = false
	if d.Presenter.Edit(ctx, call.Place, moved) == nil {
		report(ask.Retired{Place: call.Place})
	}
}

func (d Desk) do(ctx context.Context, f *Face, call ask.Call) (Place, error) {
	switch call.Job {
	case ask.SendRest:
		return call.Place, d.sendPages(ctx, f, call.Place, f.Card.Pages())
	case ask.SendDiff:
		return call.Place, d.sendPages(ctx, f, call.Place, f.Card.DiffPages(*f.Snapshot))
	}
	m := f.card(call.View)
	m.Awaited = call.Job != ask.Send
	if call.Job == ask.Edit {
		m.Patient = true
		return call.Place, d.Presenter.Edit(ctx, call.Place, m)
	}
	m.Patient = m.Patient && call.Job == ask.Send
	place, err := d.Presenter.Send(ctx, Place{Chat: call.Place.Chat}, m)
	if err == nil {
		d.Journal.Posted(f.Signer.ID.String(), place)
	}
	return place, err
}

func (d Desk) sendPages(ctx context.Context, f *Face, under Place, pages []render.Text) error {
	for _, page := range pages {
		m := f.message(page)
		m.Awaited = true
		if _, err := d.Presenter.Send(ctx, under, m); err != nil {
			return err
		}
	}
	return nil
}

// Remind replies to a card that has waited long.
func (d Desk) Remind(ctx context.Context, f *Face, at Place) {
	m := f.message(render.Say("Reminder: this request has been waiting for ten minutes."))
	m.Urgent = false
	m.Patient = false
	_, _ = d.Presenter.Send(ctx, at, m)
}
