// Package doctor says what stands between an agent's prompt and the phone, and
// how to fix it. It changes no file, and never polls, so a running poller is not disturbed.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/telegram"
)

// A Check is one finding.
type Check struct {
	Name   string       `json:"name"`
	Status agent.Status `json:"status"`
	Detail string       `json:"detail"`
	Fix    string       `json:"fix,omitzero"`
}

// A Report is every finding. Only a failure makes it unhealthy.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// An exam is a report in the making.
type exam struct {
	Report
	program, version string
	settings         config.Settings
	daemon           daemon.Status
	telegram         *telegram.Client // nil unless a token here works
}

// Examine checks the installation of a data directory, as seen from program.
func Examine(ctx context.Context, dataDir, program, version string) Report {
	ctx, done := context.WithCancel(ctx) // closes the Telegram client
	defer done()
	status := daemon.Query(ctx, dataDir)
	settings, err := config.Load(dataDir, nil)
	e := &exam{program: program, version: version, settings: settings, daemon: status}
	e.checkSettings(err)
	e.token(ctx, err == nil)
	e.polling()
	e.pairing()
	e.checkRoutes(ctx)
	e.process()
	e.storage()
	e.agents(ctx)
	e.checkRules()
	e.OK = !slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Status == agent.Fail })
	return e.Report
}

// checkSettings gives each warning a line. The daemon's count too, since its flags and environment are not ours.
func (e *exam) checkSettings(loadErr error) {
	warnings := slices.Clone(e.settings.Warnings)
	for _, warning := range e.daemon.Warnings {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, "when the daemon started: "+warning)
		}
	}
	if loadErr != nil || len(warnings) == 0 {
		e.result("settings", loadErr, "they can be read")
	}
	for _, warning := range warnings {
		e.add("settings", agent.Warn, warning)
	}
}

// add takes a message in the form of all our errors: the cause, a semicolon, the fix.
func (e *exam) add(name string, status agent.Status, message string) {
	message, _, _ = strings.Cut(message, "\n")
	c := Check{Name: name, Status: status, Detail: message}
	if at := strings.LastIndex(message, "; "); at >= 0 {
		c.Detail = message[:at]
		c.Fix = message[at+len("; "):]
	} else if status == agent.Fail {
		c.Fix = "see docs/troubleshooting.md"
	}
	e.Checks = append(e.Checks, c)
}

func (e *exam) result(name string, err error, fine string) {
	if err != nil {
		e.add(name, agent.Fail, err.Error())
	} else {
		e.add(name, agent.OK, fine)
	}
}

func (r Report) String() string {
	nameWidth := 15
	for _, c := range r.Checks {
		nameWidth = max(nameWidth, len(c.Name))
	}
	var b strings.Builder
	for _, c := range r.Checks {
		fmt.Fprintf(&b, "%-5s %-*s %s\n", c.Status, nameWidth, c.Name, c.Detail)
		if c.Fix != "" {
			fmt.Fprintf(&b, "%5s %*s %s\n", "", nameWidth, "fix:", c.Fix)
		}
	}
	return b.String()
}
