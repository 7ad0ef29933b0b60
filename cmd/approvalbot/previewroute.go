package main

import (
	"fmt"
	"strings"

	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/daemon"
)

// printRoute prints nothing unless there is a routes.toml.
func printRoute(facts decide.Facts, settings config.Settings) error {
	if !routes.Exists(settings.DataDir) {
		return nil
	}
	file, err := routes.Load(settings.DataDir, daemon.RouteChoices())
	if err != nil {
		return err
	}
	ids, err := operators.Roster{DataDir: settings.DataDir, Named: settings.Operators}.IDs()
	if err != nil {
		return err
	}
	policy := decide.Policy{Operators: ids, Router: routing.Router{Chat: settings.Chat, Rules: file.Rules}}
	decision := decide.Decide(facts, decide.World{Policy: policy})
	rules, route := decision.Rules, decision.Route
	if len(rules) == 0 {
		fmt.Println("\nRoute: none matches")
	} else {
		fmt.Println("\nRoute:", routing.Locate(rules))
	}
	switch decision.Kind {
	case decide.Refuse, decide.Unmet:
		fmt.Println("Refused:", decision.Why)
	case decide.TerminalOnly:
		fmt.Println("Left to the terminal: no card could answer it")
	default:
		var names []string
		for _, id := range route.Approvers {
			names = append(names, file.NameOf(id))
		}
		fmt.Printf("Needs: %d of %s\nSent to: %s\n", route.Quorum, strings.Join(names, ", "), destination(route))
	}
	return nil
}

func destination(route routing.Route) string {
	switch {
	case route.Topic != 0:
		return fmt.Sprintf("chat %d, topic %d", route.Chats[0], route.Topic)
	case route.Chats[0] < 0:
		return fmt.Sprint("chat ", route.Chats[0])
	}
	return "the private chat of " + operators.Format(route.Chats, " and of ")
}
