// Package claude turns Claude Code's hook payloads into requests and events, and
// verdicts into its replies. It never sends a permission update, so an answer
// changes no mode and saves no rule.
package claude

import (
	"fmt"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
)

// Provider names Claude Code in the ledger and on cards.
var Provider = action.Provider{Name: "claude", Title: "Claude"}

const (
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// Read reads any hook payload.
func Read(data []byte) (action.Input, error) {
	if e, ok := hookjson.ReadEvent(data); ok {
		return action.Input{Event: event(e)}, nil
	}
	p, err := hookjson.Parse(Provider, data)
	if err != nil {
		return action.Input{}, err
	}
	in, err := read(p)
	if err == nil {
		// A subagent's dialog waits for the hook; the main agent's races it.
		in.Action.Raced = p.Source.Agent == ""
	}
	return in, err
}

// read makes the same action of a tool call and of the request that follows it.
func read(p *hookjson.Payload) (action.Input, error) {
	b, err := describe(p)
	if err != nil {
		return action.Input{}, fmt.Errorf(`in "tool_input": %w`, err)
	}
	var ignored []string
	if b.Tool == action.Bash {
		ignored = []string{"description"}
	}
	p.Identify(b, p.Get("prompt_id").Text(), ignored...)
	b.OnlyReads = slices.Contains(readingTools, p.Tool)
	b.Call = callOf(p.Tool, hookjson.DigestOf(p.Get("tool_input")))
	b.TerminalOnly = p.Tool == questionTool && !distinct(questions(p.Input))
	return action.Input{Action: b}, nil
}

// callOf names a call. Claude adds to the input of questions and plans as they
// are answered, so those go by their tool alone.
func callOf(tool, inputDigest string) []byte {
	if tool == questionTool || tool == planTool {
		inputDigest = ""
	}
	return action.Digest(fmt.Appendf(nil, "%q %s", tool, inputDigest))
}

// Reply returns what the hook prints for a verdict. Nothing leaves Claude's own prompt standing.
func Reply(r action.Prompt, v action.Verdict) []byte {
	if v.Stops {
		return hookjson.Interrupt(v.Denial)
	}
	if v.Denies() {
		return hookjson.Deny(v.Denial)
	}
	if r.Edited {
		return hookjson.Allow(v, inputOf(r).Canonical())
	}
	// Claude ignores a bare allow for questions and plans, and any other allow
	// that carries an input can be cancelled by an ask rule.
	tool := r.Tool
	if tool != action.Question && tool != action.Plan {
		return hookjson.Allow(v, nil)
	}
	p, err := hookjson.Parse(Provider, r.Canonical)
	if err != nil {
		return nil
	}
	if tool == action.Question {
		return hookjson.Allow(v, answered(p.Input, v.Answers()))
	}
	return hookjson.Allow(v, p.Input.Canonical())
}
