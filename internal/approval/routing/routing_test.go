package routing_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/approval/routing"
	. "approvalbot/test/kit"
)

func TestCardsGoToTheOperatorsOrTheirGroup(t *testing.T) {
	for _, c := range []struct {
		name      string
		chat      int64
		operators []int64
		want      string
	}{
		{name: "private chats", operators: []int64{1, 2}, want: "[1 2]"},
		{name: "a group", chat: -5, operators: []int64{1, 2}, want: "[-5]"},
		{name: "a group with no operator", chat: -5, want: "[]"},
	} {
		route := routing.Router{Chat: c.chat}.Route(routing.Subject{Host: "laptop"}, c.operators)
		Equal(t, c.name, fmt.Sprint(route.Chats), c.want)
		Equal(t, c.name+": an operator decides", route.DecidesAlone(1), len(c.operators) > 0)
		Equal(t, c.name+": a stranger decides", route.DecidesAlone(9), false)
	}
}

func TestNobodyDecidesAloneUnderAQuorum(t *testing.T) {
	Equal(t, "alone", routing.Route{Approvers: []int64{1, 2}, Quorum: 2}.DecidesAlone(1), false)
}
