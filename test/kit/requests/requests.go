// Package requests makes the asks that tests need from what a provider has read.
package requests

import (
	"context"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/snapshot"
	"approvalbot/test/kit"
)

// Bare returns the ask on a machine where the survey found nothing. It panics on an error.
func Bare(in action.Input, err error) *approval.Request {
	return In(project.Context{}, snapshot.Show{}, kit.Must(in, err).Action)
}

// Live is Bare for an agent that runs in a terminal.
func Live(in action.Input, err error) *approval.Request {
	r := Bare(in, err)
	r.Live = r.Raced
	return r
}

// Here returns the ask with its context on this machine. It panics on an error.
func Here(in action.Input, err error) *approval.Request {
	asked := kit.Must(in, err).Action
	return kit.Must(approval.NewRequest(asked, survey.Gather(asked.Subject()), snapshot.Show{}))
}

// In returns the ask in a context that is given.
func In(found project.Context, show snapshot.Show, asked *action.Action) *approval.Request {
	r := kit.Must(approval.NewRequest(asked, project.NewReport(project.Known(found)), show))
	r.Confirm = func(context.Context) bool { return true }
	return r
}

// Told returns what a provider's reply is made from.
func Told(r *approval.Request, result approval.Result) (action.Prompt, action.Verdict) {
	return r.Prompt, result.Verdict(r)
}
