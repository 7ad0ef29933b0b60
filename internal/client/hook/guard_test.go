package hook_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"approvalbot/internal/action"
	"approvalbot/internal/client/hook"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

func guardThatReads(read agent.Reader) *agent.Hook {
	refuse := func(reason string) []byte { return []byte("no: " + reason) }
	return &agent.Hook{Guard: &agent.Guard{Kind: "held", Read: read, Refuse: refuse}}
}

func readsCommand(line []byte) (action.Input, error) {
	a := action.New(action.Source{}, action.Bash, "/")
	a.Command("", strings.TrimSpace(string(line)))
	return action.Input{Action: a}, nil
}

func guard(t *testing.T, v hook.Invocation) string {
	var out strings.Builder
	v.Out = &out
	Check(v.Guard(t.Context()))
	return out.String()
}

func TestGuardRefusesAfterAPanic(t *testing.T) {
	h := guardThatReads(func([]byte) (action.Input, error) { panic("request text") })
	printed := guard(t, hook.Invocation{Hook: h, In: strings.NewReader("{}")})
	Contains(t, printed, "no: ", "an internal error")
	Lacks(t, printed, "request text")
}

func TestGuardRefusesWhenItsWorkHangs(t *testing.T) {
	// Signals are first caught outside the bubble, since that starts a goroutine for good.
	guard(t, hook.Invocation{Hook: guardThatReads(readsCommand), DataDir: TempDir(t), In: strings.NewReader("npm publish")})
	synctest.Test(t, func(t *testing.T) {
		disk := make(chan struct{})
		defer close(disk)
		h := guardThatReads(func([]byte) (action.Input, error) { <-disk; return action.Input{}, nil })
		Contains(t, guard(t, hook.Invocation{Hook: h, In: strings.NewReader("{}")}), "no: ", "did not answer in time")
	})
}

func TestGuardWithItsInputHeldOpen(t *testing.T) {
	h := guardThatReads(readsCommand)
	Equal(t, "a pass", guard(t, hook.Invocation{Hook: h, DataDir: TempDir(t), HeldOpen: true, In: strings.NewReader("ls\n")}), "")

	for _, after := range []string{"", "over\n"} {
		dir, result := answerOnce(t, wire.Answer{Waiting: true, TimeoutMS: 60_000})
		Contains(t, guard(t, hook.Invocation{Hook: h, DataDir: dir, HeldOpen: true, In: strings.NewReader("npm publish\n" + after)}), "no: ", "turn is over")
		Equal(t, "the withdrawal", (<-result).update.Withdraw, action.TurnOver.Reason())
	}

	dir, _ := answerOnce(t, wire.Answer{Allowed: true, Reply: []byte("yes")})
	open, plugin := io.Pipe()
	defer func() { _ = plugin.Close() }()
	Equal(t, "a yes", guard(t, hook.Invocation{Hook: h, DataDir: dir, HeldOpen: true, In: io.MultiReader(strings.NewReader("npm publish\n"), open)}), "yes")
}
