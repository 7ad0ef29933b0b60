package hook

import (
	"context"
	"encoding/hex"
	"errors"
	"path/filepath"

	"approvalbot/internal/action"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/safefile"
	"approvalbot/internal/wire"
)

// editsFolder holds an empty file for each edited command of which the model is yet to be told.
const editsFolder = "edited"

var errNoEdit = errors.New("the edited command could not be put into the call")

// doEditable is call.Do, but a command that an operator puts in the place of the call's is judged and asked anew.
func doEditable(ctx context.Context, h *agent.Hook, read agent.Reader, call wire.Call) (wire.Answer, error) {
	call.Hello.Editable = h.Rewriter != nil
	answer, err := call.Do(ctx)
	if err != nil || answer.Edit == "" || h.Rewriter == nil {
		return answer, err
	}
	edited := call
	edited.Payload = h.Rewriter.Rewrite(call.Payload, answer.Edit)
	before, _ := read(call.Payload)
	after, _ := read(edited.Payload)
	if before.Action == nil || after.Action == nil {
		return wire.Answer{}, errNoEdit
	}
	if !call.Hello.IsEdit {
		edited.Hello.Replaces = hex.EncodeToString(before.Action.Call)
	}
	keeper := copies.Keeper{DataDir: call.DataDir}
	edited.Hello.IsEdit = true
	edited.Hello.Ruling = rulingOfEdit(after.Action, keeper, call.Hello.Ruling != nil)
	guard.Surveyor(keeper).Follow(&edited, read)

	answer, err = doEditable(ctx, h, read, edited)
	if answer.Allowed || answer.Denied { // after any other end, the terminal may still run the first command
		call.OnDenied()
	}
	if !answer.Allowed {
		edited.OnDenied()
	}
	if answer.Allowed && call.Hello.Kind == h.Kind { // a held call's reply tells the model itself
		noteEdit(call.DataDir, after.Action)
	}
	return answer, err
}

// rulingOfEdit lets a rule deny any edit, and keeps that of a held call held.
func rulingOfEdit(a *action.Action, keeper copies.Keeper, wasHeld bool) *ruling.Ruling {
	judged := guard.Weigh(a, keeper).Ruling
	switch {
	case judged.Verdict == ruling.Deny, wasHeld && judged.Verdict == ruling.Ask:
		return &judged
	case wasHeld:
		return &ruling.Ruling{Verdict: ruling.Ask, Causes: []ruling.Cause{ruling.Replaces}}
	}
	return nil
}

func noteEdit(dataDir string, a *action.Action) {
	_ = safefile.WriteFile(filepath.Join(dataDir, editsFolder), markName(a), nil) // the yes holds without it
}

// newsOfEdit returns the reply that tells the model what ran, if an event is the end of an edited command.
func newsOfEdit(h *agent.Hook, dataDir string, input, slim []byte) []byte {
	if h.Rewriter == nil {
		return nil
	}
	dir, err := safefile.Open(filepath.Join(dataDir, editsFolder), safefile.Options{})
	if err != nil {
		return nil
	}
	defer dir.Close()
	in, err := h.Read(slim)
	if err != nil || in.Event == nil || in.Event.Kind != action.CallsEnded || len(in.Event.Calls) != 1 {
		return nil
	}
	name := markName(&action.Action{Prompt: action.Prompt{Source: in.Event.Source, Call: in.Event.Calls[0].What}})
	if _, err := dir.Read(name); err != nil {
		return nil
	}
	_ = dir.Remove(name) // one that stays only repeats the news
	return h.Rewriter.Ran(input)
}
