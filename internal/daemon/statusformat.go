package daemon

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/providers"
)

// statusFields is a Status without its methods.
type statusFields Status

func attachedKey(agentName string) string { return agentName + "_attached" }

// MarshalJSON adds a key NAME_attached, after open_requests, operators and here,
// for each agent that has an attachment.
func (s Status) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(statusFields(s))
	if err != nil {
		return nil, err
	}
	var members []byte
	for _, a := range providers.Attaching() {
		members = fmt.Appendf(members, "%q:%t,", attachedKey(a.Name), slices.Contains(s.Attached, a.Name))
	}
	here := fmt.Appendf(nil, `"here":%t,`, s.Here) // inside a string, its quotes would be escaped
	return bytes.Replace(encoded, here, slices.Concat(here, members), 1), nil
}

// UnmarshalJSON reads what MarshalJSON writes, and ignores the keys of other releases.
func (s *Status) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*statusFields)(s)); err != nil {
		return err
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	s.Attached = nil
	for _, a := range providers.Attaching() {
		if string(members[attachedKey(a.Name)]) == "true" {
			s.Attached = append(s.Attached, a.Name)
		}
	}
	return nil
}

func (s Status) String() string {
	var b strings.Builder
	line := func(name, value string) { fmt.Fprintf(&b, "%-16s%s\n", name+":", value) }
	if s.Running {
		line("Daemon", either(s.Healthy, "healthy", "unhealthy")+", version "+s.Version)
		if s.ViaHubAs != "" {
			line("Hub", "connected as "+s.ViaHubAs)
		}
		line("Last good poll", ago(s.LastGoodPoll))
		line("Open requests", fmt.Sprint(s.OpenRequests))
		if s.ParkedRequests > 0 {
			line("Parked", fmt.Sprintf("%d, still waiting at the terminal (/pending lists them)", s.ParkedRequests))
		}
		line("Operators", fmt.Sprintf("%d, %s", s.Operators, either(s.Here, "at the terminal (/away ends that)", "away")))
		if s.Routes > 0 {
			line("Routes", fmt.Sprint(s.Routes, " in force"))
		}
		for _, a := range providers.Attaching() {
			server := a.Attachment.Server
			line(a.CardTitle, either(slices.Contains(s.Attached, a.Name), "attached to its "+server, "no "+server+" found"))
		}
	} else {
		line("Daemon", "not running")
	}
	if s.Ledger != nil {
		line("Ledger", fmt.Sprintf("%s, %d rows not written, %d owed", either(s.Ledger.OK, "recording", "not recording"), s.Ledger.Unwritten, s.Ledger.Owed))
	}
	for _, p := range s.Problems {
		line("Problem", p.Message)
	}
	for _, warning := range s.Warnings {
		line("Warning", warning)
	}
	return b.String()
}

func either(is bool, yes, no string) string {
	if is {
		return yes
	}
	return no
}

func ago(when *time.Time) string {
	if when == nil {
		return "none yet"
	}
	return fmt.Sprintf("%v ago", time.Since(*when).Round(time.Second))
}
