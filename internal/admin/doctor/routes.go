package doctor

import (
	"context"
	"fmt"
	"slices"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/daemon"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/telegram"
)

// checkRoutes says nothing where there is no routes.toml.
func (e *exam) checkRoutes(ctx context.Context) {
	if stale := e.problem(daemon.OldRoutes); stale != nil {
		e.add("routes", agent.Fail, stale.Error())
		return
	}
	if !routes.Exists(e.settings.DataDir) {
		return
	}
	file, err := routes.Load(e.settings.DataDir, daemon.RouteChoices())
	switch {
	case err != nil:
		e.add("routes", agent.Fail, err.Error())
	case e.onHub():
		e.add("routes", agent.Warn, "only the hub's routes.toml counts; move this one there")
	case len(file.Rules) == 0:
		e.add("routes", agent.Warn, "routes.toml holds no route, so any operator decides alone; add a [[route]] if that is not meant")
	default:
		e.add("routes", agent.OK, fmt.Sprint("routes.toml can be read, routes: ", len(file.Rules)))
		e.checkApprovers(file)
		e.checkChats(ctx, file.Rules)
	}
}

// checkApprovers tries each rule by itself, and then each pair.
func (e *exam) checkApprovers(file routes.File) {
	ids, _ := operators.Roster{DataDir: e.settings.DataDir, Named: e.settings.Operators}.IDs() // the check of pairing reports an error
	if len(ids) == 0 || e.daemon.Running && e.daemon.Operators != len(ids) {
		e.add("route_approvers", agent.Skip, "the daemon's operators are not known here")
		return
	}
	var strangers []int64
	router := routing.Router{Chat: e.settings.Chat, Rules: file.Rules}
	unmet := router.UnmetAlone(ids)
	for _, rule := range file.Rules {
		route := router.Apply([]routes.Rule{rule}, ids)
		if slices.Contains(unmet, route.Refusal) {
			e.add("route_approvers", agent.Fail, route.Refusal)
		} else if route.Refusal != "" {
			e.add("route_approvers", agent.Warn, route.Refusal)
		}
		for _, id := range rule.Approvers {
			if !slices.Contains(ids, id) && !slices.Contains(strangers, id) {
				strangers = append(strangers, id)
				e.add("route_approvers", agent.Warn, fmt.Sprintf("%s, in the route on line %d, is no operator and cannot answer; "+
					"take them out, or run approvalbot setup --operator %d", file.NameOf(id), rule.Line, id))
			}
		}
	}
	e.checkPairs(router, ids)
}

func (e *exam) checkPairs(router routing.Router, ids []int64) {
	const most = 10
	named := 0
	for why, samePlaces := range router.UnmetPairs(ids) {
		if samePlaces {
			e.add("route_approvers", agent.Fail, "for a request that matches both, "+why)
		} else {
			e.add("route_approvers", agent.Warn, "for a request that names the places of both, as ssh can, "+why)
		}
		named++
		if named == most {
			return
		}
	}
}

// checkChats tries each chat and topic once.
func (e *exam) checkChats(ctx context.Context, rules []routes.Rule) {
	type place struct {
		chat  int64
		topic int
	}
	tried := map[place]bool{}
	for _, rule := range rules {
		at := place{chat: rule.Chat, topic: rule.Topic}
		if at.chat == 0 || tried[at] {
			continue
		}
		tried[at] = true
		if e.telegram == nil {
			e.add("route_chat", agent.Skip, "there is no token here that works")
			return
		}
		name := fmt.Sprint("chat ", at.chat)
		if at.topic != 0 {
			name += fmt.Sprint(", topic ", at.topic)
		}
		err := e.telegram.Probe(ctx, at.chat, at.topic)
		switch {
		case telegram.Is(err, telegram.Limited), telegram.Is(err, telegram.Unreachable):
			e.add("route_chat", agent.Warn, fmt.Sprintf("the routes from line %d on were not tried: %v", rule.Line, err))
			return
		case err != nil:
			e.add("route_chat", agent.Fail, fmt.Sprintf("%s, of the route on line %d: %v", name, rule.Line, err))
		default:
			e.add("route_chat", agent.OK, name+" can be reached")
		}
	}
}
