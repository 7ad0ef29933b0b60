package hook

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/agent"
)

// selfAnswerTime is how long an agent has to answer its own prompt, as one with
// no terminal does at once. A prompt that is gone by then gets no card.
const selfAnswerTime = 250 * time.Millisecond

// RunHeld is Run for a plugin that holds the input open for as long as the agent's
// own prompt is up. The first line is the payload. A second line, "answered" or
// "over", says why the prompt is gone; any other, or the input's end, that the agent is.
func RunHeld(ctx context.Context, h *agent.Hook, dataDir string, in io.Reader, out io.Writer) error {
	lines := bufio.NewReader(io.LimitReader(in, maxInput))
	input, err := lines.ReadBytes('\n')
	if slim, isEvent := asEvent(h, input); isEvent {
		return tell(h, dataDir, slim)
	}
	if err != nil {
		return errors.New("the input ended before the payload's line did; drop --held-open to pass a file")
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	go func() { withdraw(awaitEnding(lines)) }()
	select {
	case <-ctx.Done():
		return nil
	case <-time.After(selfAnswerTime):
	}

	call := newCall(h, dataDir, input)
	call.Hello.Attended = true
	call.Hello.Parks = !call.Hello.Oversized
	return deliver(ctx, h, call, out)
}

// awaitEnding blocks until the agent's own prompt is gone, and says why.
func awaitEnding(lines *bufio.Reader) action.Ending {
	word, _ := lines.ReadSlice('\n') // at the input's end there is no word
	switch string(bytes.TrimSpace(word)) {
	case "answered":
		return action.AnsweredElsewhere
	case "over":
		return action.TurnOver
	}
	return action.Cancelled
}
