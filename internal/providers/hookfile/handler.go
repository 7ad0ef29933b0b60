package hookfile

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"
)

// A Handler is one hook entry, in the form that both agents share.
type Handler struct {
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Args          []string `json:"args,omitzero"`
	Timeout       float64  `json:"timeout,omitzero"` // in seconds
	StatusMessage string   `json:"statusMessage,omitzero"`
	OnFailure     string   `json:"onFailure,omitzero"`

	// These narrow an entry, and ours has none of them.
	If          string `json:"if,omitzero"`
	Async       bool   `json:"async,omitzero"`
	AsyncRewake bool   `json:"asyncRewake,omitzero"`
	Once        bool   `json:"once,omitzero"`
	Shell       string `json:"shell,omitzero"`

	malformed bool   // an agent would not load it
	matcher   string // its group's, if that leaves any call out
	repeated  bool   // its event has another entry of ours
}

// readHandler reads at least the command of an entry, whatever else is wrong with it.
func readHandler(value *hujson.Value) Handler {
	var h Handler
	if json.Unmarshal(value.Pack(), &h) == nil {
		badTimeout := h.Timeout <= 0 && value.Find("/timeout") != nil
		h.malformed = badTimeout || h.Type == "" || h.Type == "command" && h.Command == ""
		return h
	}
	var run struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	_ = json.Unmarshal(value.Pack(), &run) // without a command, it is not ours
	return Handler{Command: run.Command, Args: run.Args, malformed: true}
}

// narrowingMatcher returns a group's matcher as it is written, or "" if that lets every call through.
func narrowingMatcher(group *hujson.Value) string {
	matcher := group.Find("/matcher")
	if matcher == nil {
		return ""
	}
	written := string(hujson.Value{Value: matcher.Value}.Pack())
	if written == `""` || written == `"*"` || written == `".*"` {
		return ""
	}
	return written
}

// narrowing says why the agent would leave calls or answers out, or is "".
func (h Handler) narrowing() string {
	switch {
	case h.malformed || h.Type != "command":
		return "is not a well-formed entry"
	case h.matcher != "":
		return fmt.Sprintf("is narrowed by the matcher %.80s", h.matcher)
	case h.If != "":
		return `is narrowed by "if"`
	case h.Async || h.AsyncRewake:
		return "is async, so the agent does not wait for it"
	case h.Once:
		return `is narrowed by "once"`
	case h.Shell != "" && h.Shell != "bash":
		return "names another shell"
	case h.repeated:
		return "is there twice"
	}
	return ""
}

func (h Handler) encode() []byte {
	encoded, _ := json.Marshal(h) // Install has checked that the paths are UTF-8
	return encoded
}
