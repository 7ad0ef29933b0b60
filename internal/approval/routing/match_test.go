package routing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/sshname"
	. "approvalbot/test/kit"
)

var choices = routes.Choices{Providers: []string{"claude", "exec"}, Hints: []string{"destructive", "network"}}

// routerOf reads rules that are each written on one line, with semicolons between the keys.
func routerOf(rules ...string) routing.Router {
	text := "[[route]]\n" + strings.ReplaceAll(strings.Join(rules, ";[[route]];"), ";", "\n")
	return routing.Router{Rules: Must(routes.Parse([]byte(text), choices)).Rules}
}

func TestWhatARuleMatches(t *testing.T) {
	type subject = routing.Subject
	for _, c := range []struct {
		keys    string
		subject subject
		want    bool
	}{
		{"", subject{}, true},
		{"hosts = ['db', 'prod-*']", subject{Host: "Prod-1"}, true},
		{"hosts = 'prod-*'", subject{Host: "preprod-1"}, false},
		{"hosts = 'db'", subject{Host: "laptop", Targets: []string{sshname.Host("root@DB")}}, true},
		{"hosts = 'db'", subject{Host: "laptop", Targets: []string{sshname.Host("ssh://a@b@db.example.com.:2222/")}}, true},
		{"hosts = 'db'", subject{Host: "laptop", Targets: []string{sshname.Host("db@other")}}, false},
		{"hosts = '*.example.com'", subject{Targets: []string{sshname.Host("db.example.com")}}, true},
		{"hosts = '::1'", subject{Targets: []string{sshname.Host("ssh://[::1]:22")}}, true},
		{"hosts = '10'", subject{Targets: []string{sshname.Host("10.0.0.1")}}, false},
		{"directories = '/home/*/shop'", subject{Folders: []string{"/home/dev/shop/web"}}, true},
		{"directories = '/home/*/shop'", subject{Folders: []string{"/home/dev/shopping"}}, false},
		{"directories = '/home/*/shop'", subject{Folders: []string{"/home/dev"}}, false},
		{"directories = '/srv'", subject{Folders: []string{"/tmp/..//srv/"}}, true},
		{"directories = '/users/dev/Shop'", subject{Folders: []string{"/Users/dev/shop"}}, true},
		{"directories = '/app/[id]'", subject{Folders: []string{"/app/[id]"}}, true},
		{"directories = '/'", subject{Folders: []string{"/srv"}}, true},
		{"directories = '/srv'", subject{}, true},
		{"risk = ['destructive', 'network']", subject{Hints: risk.Network | risk.Privileged}, true},
		{"risk = 'destructive'", subject{Hints: risk.Network}, false},
		{"risk = 'destructive'", subject{Hints: risk.Unparsed}, true},
		{"risk = 'destructive'", subject{Unread: true}, true},
		{"hosts = 'db'", subject{Host: "laptop", Unread: true}, false},
		{"hosts = 'db'", subject{Host: "laptop", Targets: []string{risk.Anything}}, true},
		{"directories = '/srv/prod'", subject{Folders: []string{"/srv/dev", "/srv/prod/b"}}, true},
		{"directories = '/srv/prod'", subject{Folders: []string{"/srv/dev", risk.Anything}}, true},
		{"directories = '/srv/prod/db'", subject{Folders: []string{"/srv/Pr*"}}, true},
		{"directories = '/srv/prod'", subject{Folders: []string{"/srv/*.md"}}, false},
		{"hosts = 'db'; providers = 'exec'", subject{Host: "db", Provider: "exec"}, true},
		{"hosts = 'db'; providers = 'exec'", subject{Host: "db", Provider: "claude"}, false},
	} {
		matching := routerOf(c.keys + ";approvals = 2").Matching(c.subject)
		Equal(t, fmt.Sprint(c.keys, " on ", c.subject), len(matching) == 1, c.want)
	}
}

func TestEveryMatchingRuleNarrows(t *testing.T) {
	for _, c := range []struct {
		rules []string
		want  string // chats, topic, approvers, quorum, refusal
	}{
		{[]string{"hosts = 'other'; approvals = 2"}, "[1 2 3] 0 [1 2 3] 1 }"},
		{[]string{"approvers = [2, 9]"}, "[2] 0 [2] 1 }"},
		{[]string{"approvers = [1, 2]; approvals = 2", "approvals = 1; chat = -5; topic = 7", "chat = -6; topic = 8"}, "[-5] 7 [1 2] 2 }"},
		{[]string{"chat = -5", "chat = -5; topic = 8"}, "[-5] 0 [1 2 3] 1 }"},
		{[]string{"approvers = [1, 2]", "approvers = [2, 3]"}, "[2] 0 [2] 1 }"},
		{[]string{"approvers = 1", "approvers = 2"}, "(routes.toml lines 1, 3) cannot be met: no operator may approve"},
		{[]string{"approvers = [1, 1, 9]; approvals = 2"}, "(routes.toml line 1) cannot be met: 2 must allow, but only 1 may"},
		{[]string{"chat = 9"}, "private chat"},
		{[]string{"chat = 1; approvals = 2"}, "private chat"},
	} {
		route := routerOf(c.rules...).Route(routing.Subject{Host: "db"}, []int64{1, 2, 3})
		Contains(t, fmt.Sprint(route), c.want)
	}
}

// BenchmarkRoutes measures what the daemon does for a request: look at the file, and match every rule.
func BenchmarkRoutes(b *testing.B) {
	subject := routing.Subject{Host: "laptop", Targets: []string{sshname.Host("deploy@team500-db")}, Provider: "exec", Folders: []string{"/srv/team500/shop"}, Hints: risk.Network}
	for _, count := range []int{0, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var text strings.Builder
			for i := range count {
				fmt.Fprintf(&text, "[[route]]\nhosts = ['team%d-*']\ndirectories = ['/srv/*/shop']\nproviders = ['exec']\napprovers = [1, 2]\napprovals = 2\n", i)
			}
			dir := TempDir(b)
			Write(routes.Path(dir), text.String())
			time.Sleep(2 * time.Second) // a file that has only just changed is read every time
			live := Must(routes.Follow(dir, choices))
			for b.Loop() {
				route := routing.Router{Rules: Must(live.Current()).Rules}.Route(subject, []int64{1, 2, 3})
				Equal(b, "two must allow", route.Quorum == 2, count > 0)
			}
		})
	}
}
