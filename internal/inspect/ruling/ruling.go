// Package ruling is what the guard says of a tool call. It is plain data, and travels to the daemon with the call.
package ruling

import (
	"slices"
	"strings"
)

// A Verdict is what happens to a call. None of them approves it.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "pass" // the agent's own mode decides
	Copy Verdict = "copy" // the same, once what it loses has been copied
	Ask  Verdict = "ask"  // it is held for a person
	Deny Verdict = "deny" // a rule refuses it
)

// A Cause is one reason for a verdict, from a closed set.
type Cause string

// The causes.
const (
	Rule        Cause = "rule"
	WrongRules  Cause = "wrong-rules"
	SwitchesOff Cause = "switches-off"
	BareShell   Cause = "bare-shell"
	Loses       Cause = "loses"
	LossUnknown Cause = "loss-unknown"
	NoCopy      Cause = "no-copy"
	Rewrites    Cause = "rewrites"
	Publishes   Cause = "publishes"
	Migrates    Cause = "migrates"
	SendsSecret Cause = "sends-secret"
	Privileged  Cause = "privileged"
	RemoteCode  Cause = "remote-code"
	MaskedCode  Cause = "masked-code"
	Unparsed    Cause = "unparsed"
	Computed    Cause = "computed"
	Replaces    Cause = "replaces"
	Unread      Cause = "unread"
)

// sentences holds every cause, in the order in which they are told.
var sentences = [...]struct {
	cause Cause
	words string
}{
	{Rule, "a rule says so"},
	{WrongRules, "a rules file is wrong"},
	{SwitchesOff, "it could switch approvalbot off"},
	{BareShell, "it starts a shell whose input cannot be seen"},
	{Loses, "it loses work that exists nowhere else"},
	{LossUnknown, "it destroys something that cannot be measured"},
	{NoCopy, "no copy could be kept"},
	{Rewrites, "it rewrites or deletes a remote branch"},
	{Publishes, "it publishes, merges or deploys"},
	{Migrates, "it migrates a database on another host"},
	{SendsSecret, "it sends a credential file off the machine"},
	{Privileged, "it is privileged"},
	{RemoteCode, "it runs a download"},
	{MaskedCode, "a part of what it runs is masked"},
	{Unparsed, "it does not parse"},
	{Computed, "what it does is computed"},
	{Replaces, "it replaces a held call"},
	{Unread, "reading it failed, ran late or was cut"},
}

// MaxReason is the size in bytes of the longest Reason.
const MaxReason = 500

// A Ruling is a verdict with its grounds.
type Ruling struct {
	Verdict Verdict `json:"verdict"`
	Causes  []Cause `json:"causes,omitzero"`
	// Reason is a rule's own, or what is wrong with a rules file. An agent may have written it.
	Reason string `json:"reason,omitzero"`
}

// Failed is the ruling for a call that could not be judged.
func Failed() Ruling { return Ruling{Verdict: Ask, Causes: []Cause{Unread}} }

// ByRule reports whether a rule is among the causes.
func (r Ruling) ByRule() bool { return slices.Contains(r.Causes, Rule) }

// Grounds tells the causes in our own words, with no text of anyone else's.
func (r Ruling) Grounds() string {
	switch r.Verdict {
	case Pass:
		if r.ByRule() {
			return "a rule lets it pass"
		}
		return "nothing was found that cannot be taken back"
	case Copy:
		return "it loses only what it names, and that is copied first"
	default:
	}
	var told []string
	for _, sentence := range sentences {
		if slices.Contains(r.Causes, sentence.cause) {
			told = append(told, sentence.words)
		}
	}
	return strings.Join(told, "; ")
}

// Why is Grounds with the Reason. It is not masked, so it is for the agent's own machine.
func (r Ruling) Why() string {
	if r.Reason == "" {
		return r.Grounds()
	}
	return r.Grounds() + " (" + r.Reason + ")"
}
