package daemon

import (
	"approvalbot/internal/action"
	"approvalbot/internal/approval"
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

// route goes by the file as it now is, or as it last was good.
func (d *Daemon) route(subject routing.Subject, operators []int64) routing.Route {
	file, _ := d.routes.Current() // status reports the error
	return routing.Router{Chat: d.Chat, Rules: file.Rules}.Route(subject, operators)
}

func (d *Daemon) routedChats() (named []approval.Audience) {
	file, _ := d.routes.Current() // status reports the error
	for _, rule := range file.Rules {
		if rule.Chat != 0 {
			named = append(named, approval.Audience{Chat: rule.Chat, Topic: rule.Topic})
		}
	}
	return named
}
