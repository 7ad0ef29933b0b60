package daemon

import (
	"fmt"
	"strings"
	"time"

	"approvalbot/internal/providers"
)

func (s Status) String() string {
	var b strings.Builder
	line := func(name, value string) { fmt.Fprintf(&b, "%-16s%s\n", name+":", value) }
	if s.Running && !s.refused {
		line("Daemon", either(s.Healthy, "healthy", "unhealthy")+", version "+s.Version)
		if s.ViaHubAs != "" {
			line("Hub", "connected as "+s.ViaHubAs)
		}
		if !s.Stopped.IsZero() {
			line("Stopped", s.Stopped.String()+" (/go ends that)")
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
			line(a.CardTitle, either(s.Attached[attachedKey(a)].Kind() == 't', "attached to its "+server, "no "+server+" found"))
		}
	} else {
		line("Daemon", either(s.refused, "of another release", "not running"))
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
