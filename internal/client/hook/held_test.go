package hook_test

import (
	"io"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/client/hook"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

func TestAHeldInputSaysWhyThePromptIsGone(t *testing.T) {
	for word, want := range map[string]action.Ending{
		"answered\n": action.AnsweredElsewhere,
		"over\n":     action.TurnOver,
		"allow\n":    action.Cancelled,
		"":           action.Cancelled,
	} {
		t.Run(word, func(t *testing.T) {
			t.Parallel()
			dir, result := answerOnce(t, wire.Answer{Waiting: true, Parks: true})
			rest, plugin := io.Pipe()
			endOnceAsked := func([]byte) (action.Input, error) {
				_, _ = io.WriteString(plugin, word)
				_ = plugin.Close()
				return action.Input{}, nil
			}
			var out strings.Builder
			in := io.MultiReader(strings.NewReader("{}\n"), rest)
			Check(hook.RunHeld(t.Context(), &agent.Hook{Read: endOnceAsked}, dir, in, &out))
			got := <-result
			Equal(t, "payload", got.payload, "{}\n")
			Equal(t, "parks", got.hello.Attended && got.hello.Parks, true)
			Equal(t, "withdrawal", got.update.Withdraw, want.Reason())
			Equal(t, "output", out.String(), "")
		})
	}
}

func TestAPromptThatIsGoneAtOnceIsNeverAsked(t *testing.T) {
	asked := func([]byte) bool { t.Error("a request was prepared"); return false }
	Check(hook.RunHeld(t.Context(), &agent.Hook{Headless: asked}, TempDir(t), strings.NewReader("{}\nanswered\n"), io.Discard))
}
