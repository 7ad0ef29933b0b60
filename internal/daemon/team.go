package daemon

import (
	"approvalbot/internal/action"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/providers"
)

// RouteChoices returns the providers and hints that routes.toml may name.
func RouteChoices() routes.Choices {
	const everyHint = ^risk.Hints(0)
	return routes.Choices{Providers: append(providers.Names(), action.Exec.Name), Hints: everyHint.Labels()}
}

// rules goes by the file as it now is, or as it last was good.
func (d *Daemon) rules() []routes.Rule {
	file, _ := d.routes.Current() // status reports the error
	return file.Rules
}

func (d *Daemon) routedChats() (named []routing.Audience) {
	for _, rule := range d.rules() {
		if rule.Chat != 0 {
			named = append(named, routing.Audience{Chat: rule.Chat, Topic: rule.Topic})
		}
	}
	return named
}
