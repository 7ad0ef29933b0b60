package daemon

import (
	"context"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/render"
	"approvalbot/internal/wire"
)

// ask serves a request until it is over. Each time that a parked one is wanted
// again, it is read anew with a fresh context, and is a new ask.
func (d *Daemon) ask(ctx context.Context, c *client, r route, request *approval.Request) {
	_ = c.conn.SetReadDeadline(time.Time{})
	asking, withdraw := context.WithCancelCause(context.WithoutCancel(ctx))
	defer withdraw(nil)
	updates := newListener(c)
	go func() { withdraw(updates.listen()) }()
	for {
		d.prepare(c, request, updates)
		c.answer(wire.Answer{
			Waiting:    true,
			Stopped:    d.stoppedFor(c),
			Parks:      request.Parks,
			Code:       request.Code,
			TimeoutMS:  request.Timeout.Milliseconds(),
			AtDeadline: r.Reply(request.Prompt, action.Verdict{Ending: action.TimedOut}),
		})
		result := d.broker.Ask(asking, request)
		parked := result.Parked
		if parked == nil {
			verdict := result.Verdict(request)
			answer := d.finalAnswer(c, result, r.Reply(request.Prompt, verdict))
			answer.Stopped = d.stoppedFor(c)
			answer.Allowed = verdict.Allows()
			answer.Denied = verdict.Denies() && len(answer.Reply) > 0
			if verdict.Stops { // first, since the refusal lets the model go on
				c.host.attachments.interrupt(request.Source, request.Turn, verdict.Denial)
			}
			c.answer(answer)
			return
		}

		found, over := updates.awaitRecall(parked)
		if over != 0 {
			c.answer(d.finalAnswer(c, approval.Result{Ending: over}, nil))
			return
		}
		in, err := d.parse(c, r, c.payload, found)
		if err != nil || in.request == nil { // it was a request before
			c.refuse(errInternal)
			return
		}
		request = in.request
		request.Resumes = parked
	}
}

// prepare gives a request what its payload does not say.
func (d *Daemon) prepare(c *client, request *approval.Request, updates *listener) {
	request.Origin = c.origin
	request.Parks = c.hello.Parks && request.Live
	if !d.ShowDiffs {
		request.Snapshot.Changes = nil
	}
	request.Editing = d.editing(c.hello, request.Tool)
	if c.host.attachments.serving(request.Source) != nil {
		request.EndsTurn = agent.OfMainAgent(request.Prompt)
	}
	request.Confirm = updates.confirm
	request.Admitted = c.ticket.leave
	request.Code = render.NewCode()
	request.Timeout = d.Timeout
	if wish := c.hello.TimeoutMS; 0 < wish && wish < d.Timeout.Milliseconds() {
		request.Timeout = time.Duration(wish) * time.Millisecond
	}
}

func (d *Daemon) finalAnswer(c *client, result approval.Result, reply []byte) wire.Answer {
	answer := wire.Answer{Reply: reply, Edit: result.Command}
	switch result.Ending {
	case action.Stopped:
		answer.Unavailable = true
		answer.Note = "the daemon was stopped before it answered"
	case action.Cancelled:
		if c.dismissed() {
			answer = wire.Answer{Unavailable: true, Note: admission.ErrDropped.Error()}
		}
	case action.Changed:
		answer.Changed = true
	case action.Refused:
		answer.Note = result.Reason
		if result.Reason == operators.Nobody {
			answer.Note = d.whyUnpaired()
		}
	case action.Unreachable:
		answer.Note = "the card could not be sent to Telegram; approvalbot status says why"
	}
	return answer
}
