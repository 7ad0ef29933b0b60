package hook

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/wire"
)

// retryMark names the mark that a yes to an appeal leaves. It says only that the daemon is worth asking.
func retryMark(a *action.Action) string {
	return hex.EncodeToString(action.Digest(fmt.Appendf(nil, "retry %q %q %q %x", a.Session, a.Agent, a.Turn, a.Repeat)))
}

// readRefusal returns the call that auto mode has refused, or nil if the payload is anything else.
func (c *toolCall) readRefusal() *action.Action {
	payload, oversized := wire.Bound(c.input)
	if c.Hook.Guard.Appeals == nil || c.Fault != nil || oversized {
		return nil
	}
	in, _ := c.Hook.Guard.Appeals.Read(payload) // the refusal of what cannot be read stands
	return in.Action
}

// appeal asks people to overrule auto mode. It prints nothing unless they do.
func (c *toolCall) appeal(ctx context.Context, a *action.Action) error {
	judged := guard.Weigh(a, copies.Keeper{DataDir: c.DataDir})
	if judged.Verdict == ruling.Deny {
		return nil
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	go watch(ctx, withdraw, nil, c.Out, nil)
	answer, err := c.askAppeals(ctx, judged.Ruling)
	if err != nil || !answer.Allowed {
		return err
	}
	if err := leaveMark(c.DataDir, retryMark(a), judged.Ruling); err != nil {
		return err
	}
	_, err = c.Out.Write(answer.Reply)
	return err
}

// redeem returns the reply that allows a call, if the daemon has a yes to its appeal. Any other call costs one system call.
func (c *toolCall) redeem(ctx context.Context, a *action.Action, r ruling.Ruling) []byte {
	if c.Hook.Guard.Appeals == nil || r.Verdict == ruling.Deny {
		return nil
	}
	mark := filepath.Join(c.DataDir, marksFolder, retryMark(a))
	if _, err := os.Lstat(mark); err != nil {
		return nil
	}
	_ = os.Remove(mark) // one that stays is pruned
	answer, err := c.askAppeals(ctx, r)
	if err != nil || !answer.Allowed {
		return nil
	}
	return answer.Reply
}

func (c *toolCall) askAppeals(ctx context.Context, r ruling.Ruling) (wire.Answer, error) {
	call := c.request(r)
	call.Hello.Kind = c.Hook.Guard.Appeals.Kind
	call.Hello.TimeoutMS = decide.AppealTime.Milliseconds()
	guard.Surveyor(copies.Keeper{DataDir: c.DataDir}).Follow(&call, c.Hook.Guard.Appeals.Read)
	return call.Do(ctx)
}
