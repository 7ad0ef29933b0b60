package copies

import (
	"bytes"
	"sync"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/agent"
)

// Watch follows one request with look, and keeps a copy of what it would destroy.
func (k Keeper) Watch(look func(project.Subject) survey.Finding) agent.Watch {
	return &watch{keeper: k, look: look}
}

// A watch follows one request.
type watch struct {
	keeper Keeper
	look   func(project.Subject) survey.Finding

	mu sync.Mutex // a No at the terminal can come during a look

	// What the latest card shows.
	report  project.Report
	loss    loss.Loss
	summary *project.Loss

	kept []Copy
}

// Look returns the report that was shown for as long as it holds: nothing else has
// changed, the loss has not grown, and a copy that was promised is up to date.
func (w *watch) Look(subject project.Subject) project.Report {
	w.mu.Lock()
	defer w.mu.Unlock()
	found := w.look(subject)
	holds := w.summary != nil && !found.Loss.Exceeds(w.loss) && bytes.Equal(reportWith(found, w.summary), w.report)
	if !holds {
		return w.show(found, w.keep(found.Loss, ""))
	}
	promised, wasPromised := w.summary.Copy.Get()
	if !wasPromised || isEmpty(found.Loss) {
		return w.report
	}
	promise := w.keep(found.Loss, promised.ID)
	if _, isKept := promise.Get(); !isKept {
		return w.show(found, promise)
	}
	return w.report
}

func (w *watch) keep(l loss.Loss, id string) project.Fact[project.Copy] {
	kept, promise := w.keeper.keep(l, id)
	if kept.ID != "" {
		w.kept = append(w.kept, Copy{ID: kept.ID, Made: kept.Made})
	}
	return promise
}

func (w *watch) show(found survey.Finding, promise project.Fact[project.Copy]) project.Report {
	w.loss = found.Loss
	w.summary = found.Loss.Summary()
	if w.summary != nil {
		w.summary.Copy = promise
	}
	w.report = reportWith(found, w.summary)
	return w.report
}

func reportWith(found survey.Finding, summary *project.Loss) project.Report {
	if context, known := found.Context.Get(); known {
		context.Loss = summary
		found.Context = project.Known(context)
	}
	return found.Report()
}

// Denied marks the request's copies, so that restore --last leaves them out.
func (w *watch) Denied() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.kept) > 0 {
		w.keeper.markDenied(w.kept)
	}
}
