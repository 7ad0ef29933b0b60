package decide_test

import (
	"testing"

	"approvalbot/internal/approval/decide"
	"approvalbot/internal/config/routes"
	. "approvalbot/test/kit"
)

func TestHostRoute(t *testing.T) {
	p := decide.Policy{Operators: []int64{1, 2}}
	p.Router.Rules = []routes.Rule{
		{Hosts: []string{"prod"}, Approvers: []int64{1}},
		{Hosts: []string{"db"}, Approvals: 2},
		{Risk: []string{"destructive"}, Approvers: []int64{1}},
	}
	for host, want := range map[string][2]bool{"laptop": {true, true}, "prod": {}, "db": {true, false}, "": {}} {
		route := p.HostRoute(host)
		Equal(t, "may stop and resume "+host, [2]bool{route.Admits(2), route.DecidesAlone(2)}, want)
	}
}
