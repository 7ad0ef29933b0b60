package hook

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

const (
	// quickTime is how long a call may take before signals are caught, which would cost one that passes a fifth of its time.
	quickTime = 10 * time.Millisecond
	// stallTime is how long a call may take to be judged and, if it is held, to reach the daemon.
	stallTime = time.Minute
	// overtime is how long a hold outlasts the longest deadline. The agent's timeout for the entry, which would let the call run, comes later.
	overtime = 30 * time.Second
	// partingTime is how long a hold that has ended has to tell the daemon why.
	partingTime = 500 * time.Millisecond
)

var (
	errNoCall     = errors.New("the payload is no tool call")
	errSignal     = errors.New("the hook was told to stop")
	errStalled    = errors.New("its input, the disk or the daemon did not answer in time")
	errUnanswered = errors.New("no answer came before its deadline, or before the turn was over")
	// ErrInternal stands for a panic, whose value could hold request text.
	ErrInternal = errors.New("an internal error; please report this")
	// ErrNoReply means that the guard could not print its reply. Silence would let the call run.
	ErrNoReply = errors.New("the guard could not give its reply, so the call must not run")
)

// An Invocation is one run of the hook.
type Invocation struct {
	Hook     *agent.Hook
	DataDir  string
	HeldOpen bool  // the payload is one line, and the input stays open after it
	Fault    error // what is wrong with the command line
	In       io.Reader
	Out      io.Writer
}

// Relay passes a request or an event to the daemon.
func (v Invocation) Relay(ctx context.Context) error {
	switch {
	case v.Fault != nil:
		return v.Fault
	case v.HeldOpen:
		return RunHeld(ctx, v.Hook, v.DataDir, v.In, v.Out)
	}
	return Run(ctx, v.Hook, v.DataDir, v.In, v.Out)
}

// Guard judges a tool call, and relays any other payload. It writes at most once. A call that
// is not known to pass gets the agent's own prompt or a refusal, unless a person has allowed it.
// If that cannot be written, the error is ErrNoReply.
func (v Invocation) Guard(ctx context.Context) error {
	c := &toolCall{Invocation: v, lines: bufio.NewReader(io.LimitReader(v.In, maxInput)), deadline: time.Now().Add(config.MaxTimeout)}
	c.signals = make(chan os.Signal, 1)
	reply, err := c.supervise(ctx)
	if errors.Is(err, errNoCall) {
		signal.Stop(c.signals)
		if refused := c.readRefusal(); refused != nil {
			return c.appeal(ctx, refused)
		}
		v.In = io.MultiReader(bytes.NewReader(c.input), c.lines)
		return v.Relay(ctx)
	}
	if err != nil {
		reply = c.failClosed(err)
	}
	if len(reply) == 0 {
		return nil
	}
	if _, err := v.Out.Write(reply); err != nil {
		return fmt.Errorf("%w: %w", ErrNoReply, err)
	}
	return nil
}

// A toolCall is one call on its way through the guard.
type toolCall struct {
	Invocation
	lines *bufio.Reader
	input []byte

	deadline time.Time
	end      context.CancelCauseFunc
	watchdog *time.Timer
	signals  chan os.Signal
	held     atomic.Pointer[heldCall] // its supervisor reads this while the work may still go on
}

// A heldCall is a call that needs a yes.
type heldCall struct {
	action *action.Action // nil if it could not be read
	ruling ruling.Ruling
}

func (h *heldCall) reason() string { return "approvalbot held this call: " + h.ruling.Why() + "." }

// supervise returns what decide does, or why it did not: neither a panic nor a system call that hangs can keep it from returning.
func (c *toolCall) supervise(ctx context.Context) ([]byte, error) {
	ctx, c.end = context.WithCancelCause(ctx)
	defer c.end(nil)
	c.watchdog = time.AfterFunc(stallTime, func() { c.end(errStalled) })
	defer c.watchdog.Stop()

	slow := time.After(quickTime)

	var reply []byte
	done := make(chan error, 1)
	go func() {
		err := ErrInternal
		defer func() {
			_ = recover()
			done <- err
		}()
		reply, err = c.decide(ctx)
	}()
	for ctx.Err() == nil {
		select {
		case err := <-done:
			return reply, err
		case <-slow:
			c.catchSignals()
		case <-c.signals:
			c.end(errSignal)
		case <-ctx.Done():
		}
	}
	select {
	case <-done:
	case <-time.After(partingTime):
	}
	return nil, context.Cause(ctx)
}

// catchSignals holds until the process exits: an agent may ignore the refusal of a hook that was killed.
func (c *toolCall) catchSignals() {
	signal.Notify(c.signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
}

// failClosed returns the agent's own prompt if it has one, and else a refusal.
func (c *toolCall) failClosed(why error) []byte {
	if wire.RemembersStop(c.DataDir) {
		return c.stop()
	}
	held := cmp.Or(c.held.Load(), &heldCall{ruling: ruling.Failed()})
	reason := held.reason() + " Nobody allowed it: " + why.Error() + "."
	if prompt := c.prompt(held.action, reason); prompt != nil {
		return prompt
	}
	return c.Hook.Guard.Refuse(reason + " It has not run. Tell the user, and do not try another way.")
}

func (c *toolCall) prompt(a *action.Action, reason string) []byte {
	if c.Hook.Guard.Prompt == nil {
		return nil
	}
	return c.Hook.Guard.Prompt(a, reason)
}

// decide returns the reply for the agent, which is empty for a call that may go on.
func (c *toolCall) decide(ctx context.Context) ([]byte, error) {
	a, err := c.read()
	switch {
	case errors.Is(err, errNoCall):
		return nil, err
	case c.Fault != nil:
		return nil, c.Fault
	case err != nil:
		c.report(ruling.Failed())
		return nil, err
	}
	keeper := copies.Keeper{DataDir: c.DataDir}
	judged := guard.Judge(a, keeper)
	if judged.Verdict != ruling.Pass {
		c.catchSignals()
	}
	allow := c.redeem(ctx, a, judged.Ruling)
	switch {
	case allow != nil, judged.Verdict == ruling.Pass, judged.Verdict == ruling.Copy:
		if c.isStopped(c.announce(judged.Verdict)) {
			return c.stop(), nil
		}
		return allow, nil
	case judged.Verdict == ruling.Deny:
		if c.isStopped(c.report(judged.Ruling)) {
			return c.stop(), nil
		}
		return c.Hook.Guard.Refuse("approvalbot refused this call: " + judged.Why() + "."), nil
	}
	held := &heldCall{action: a, ruling: judged.Ruling}
	c.held.Store(held)
	prompt := c.prompt(a, held.reason())
	if prompt != nil && c.isStopped(c.announce(ruling.Ask)) {
		return c.stop(), nil
	}
	// With no mark, a grant could answer the prompt.
	if prompt != nil && leaveMark(c.DataDir, markName(a), judged.Ruling) == nil {
		keeper.Keep(judged.Loss)
		return prompt, nil
	}
	return c.hold(ctx, judged.Ruling)
}

func (c *toolCall) read() (a *action.Action, err error) {
	if c.HeldOpen {
		c.input, err = c.lines.ReadBytes('\n')
	} else {
		c.input, err = io.ReadAll(c.lines)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	payload, oversized := wire.Bound(c.input)
	in, err := c.Hook.Guard.Read(payload)
	switch {
	case err == nil && in.Action == nil:
		return nil, errNoCall
	case oversized:
		return nil, wire.ErrOversized
	}
	return in.Action, err
}

// announce tells the daemon, if there is one, that the call starts.
func (c *toolCall) announce(verdict ruling.Verdict) (answer wire.Answer) {
	if slim, isEvent := asEvent(c.Hook, c.input); isEvent {
		hello := wire.Hello{Kind: c.Hook.Kind, Ruling: &ruling.Ruling{Verdict: verdict}}
		answer, _ = wire.Call{DataDir: c.DataDir, Hello: hello, Payload: slim}.Tell()
	}
	return answer
}

// report gives the daemon, if there is one, a call that has been stopped here, for its ledger.
func (c *toolCall) report(r ruling.Ruling) wire.Answer {
	answer, _ := c.request(r).Tell()
	return answer
}

func (c *toolCall) request(r ruling.Ruling) wire.Call {
	payload, oversized := wire.Bound(c.input)
	hello := wire.Hello{Kind: c.Hook.Guard.Kind, Oversized: oversized, Ruling: &r}
	return wire.Call{DataDir: c.DataDir, Hello: hello, Payload: payload}
}

// hold waits for a person. It does not look for a daemon that it has lost, which may have missed the turn's end.
func (c *toolCall) hold(ctx context.Context, r ruling.Ruling) ([]byte, error) {
	call := c.request(r)
	guard.Surveyor(copies.Keeper{DataDir: c.DataDir}).Follow(&call, c.Hook.Guard.Read)
	call.Deadline = c.deadline.Round(0) // by the wall clock, which runs on while the machine sleeps
	call.OnWaiting = func(string) { c.watchdog.Reset(time.Until(c.deadline) + overtime) }
	go watch(ctx, c.end, nil, c.Out, nil)
	if c.HeldOpen {
		go func() {
			_, _ = c.lines.ReadSlice('\n') // a line or the input's end
			c.end(action.TurnOver)
		}()
	}
	answer, err := doEditable(ctx, c.Hook, c.Hook.Guard.Read, call)
	switch {
	case err != nil:
		return nil, err
	case c.isStopped(answer):
		return c.stop(), nil
	case answer.Allowed, answer.Denied && len(answer.Reply) > 0:
		return answer.Reply, nil
	case answer.Note != "":
		return nil, errors.New(answer.Note)
	}
	return nil, errUnanswered
}
