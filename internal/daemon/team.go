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

func (d *Daemon) rules() []routes.Rule {
	file, _ := d.routesInForce() // status reports the error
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

// checkRoutes adds to a status what is wrong with the routes.
func (d *Daemon) checkRoutes(s *Status) {
	inForce, err := d.routesInForce()
	s.Routes = len(inForce.Rules)
	switch {
	case err != nil && s.Routes > 0:
		s.addProblem(OldRoutes, "the last good routes stay in force: "+err.Error())
	case err != nil:
		s.addProblem(OldRoutes, err.Error())
	}
	if unmet := (routing.Router{Chat: d.Chat, Rules: inForce.Rules}).UnmetAlone(d.operators()); len(unmet) > 0 {
		s.addProblem(UnmetRoute, unmet[0])
	}
}
