package approval_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
	. "approvalbot/test/kit"
)

const (
	third int64 = 3
	group int64 = -100
	topic       = 42
)

// A team has three operators, and one rule for the host "prod" that a test may edit.
type team struct {
	mu   sync.Mutex
	rule routes.Rule
}

func newTeam(approvals int, approvers ...int64) *team {
	return &team{rule: routes.Rule{Approvers: approvers, Approvals: approvals, Chat: group, Topic: topic}}
}

func (tm *team) edit(approvals int, approvers ...int64) {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	tm.rule.Approvals = approvals
	tm.rule.Approvers = approvers
}

func (tm *team) configure(o *approval.Options) {
	o.Operators = func() []int64 { return []int64{owner, partner, third} }
	o.Rules = tm.rulesOn("prod")
}

func (tm *team) rulesOn(hosts ...string) func() []routes.Rule {
	return func() []routes.Rule {
		tm.mu.Lock()
		defer tm.mu.Unlock()
		rule := tm.rule
		rule.Hosts = hosts
		return []routes.Rule{rule}
	}
}

func (r *rig) on(host, command string) *asker {
	asked := request(Bash(command))
	asked.Origin.Host = host
	return r.ask(asked)
}

func (r *rig) tapAs(who int64, m message, label string) string {
	return r.press(who, m, m.token(label)).words()
}

func TestAQuorumNeedsDifferentApprovers(t *testing.T) {
	run(t, newTeam(2, owner, partner).configure, func(t *testing.T, r *rig) {
		a := r.on("prod", "echo deploy")
		first := r.card("echo deploy")
		Contains(t, first.text(), "Needs 2 approvals")
		Equal(t, "topic", first.Topic, topic)
		Equal(t, "buttons: Allow once and Deny", len(slices.Concat(first.Buttons...)), 2)

		Contains(t, r.tapAs(third, first, "Deny"), "not an approver")
		Contains(t, r.tapAs(owner, first, "Allow once"), "1 of 2")
		Contains(t, r.card("echo deploy").text(), "1 of 2 approvals so far · person 1")
		Contains(t, r.reply(owner, r.card("echo deploy"), "yes").words(), "already allowed")
		Equal(t, "after one approver", a.ending(), 0)

		pass(10 * time.Minute)
		Equal(t, "the reminder's topic", r.card("Reminder").Topic, topic)
		Contains(t, r.tapAs(partner, first, "Allow once"), "Allowed once") // on the card as it first read
		Equal(t, "allowed", a.spend(), true)
		Contains(t, r.card("echo deploy").text(), "Allowed once", "person 1, person 2")
		Equal(t, "actors in the ledger", len(r.rows()[1].ActorRefs), 2)
	})
}

func TestOneDenyEndsAQuorum(t *testing.T) {
	run(t, newTeam(2, owner, partner).configure, func(t *testing.T, r *rig) {
		a := r.on("prod", "echo deploy")
		card := r.card("echo deploy")
		r.tapAs(owner, card, "Allow once")
		offer := message{Message: (<-r.reply(partner, card, "not today")).Message()}
		Contains(t, r.tapAs(third, offer, "Deny with this reason"), "not an approver")
		r.tapAs(partner, offer, "Deny with this reason")
		Equal(t, "ending", a.ending(), action.Denied)
		Equal(t, "reason", a.verdict.Reason, "not today")
		Equal(t, "the allow is not on the card", strings.Contains(r.card("echo deploy").text(), "person 1"), false)
	})
}

func TestAnEditOnlyNarrowsAnOpenRequest(t *testing.T) {
	for _, c := range []struct {
		name          string
		before, after *team
		thenAllow     []int64 // after the owner's allow and the edit
		want          action.Ending
	}{
		{"a lower quorum", newTeam(3), newTeam(1), []int64{owner, partner}, 0},
		{"a new approver", newTeam(2, owner, partner), newTeam(2), []int64{third}, 0},
		{"a higher quorum", newTeam(2), newTeam(3), []int64{partner}, 0},
		{"a higher quorum, met", newTeam(2), newTeam(3), []int64{partner, third}, action.AllowedOnce},
		{"the first has left", newTeam(2), newTeam(2, partner, third), []int64{partner}, 0},
		{"the rest allow", newTeam(2), newTeam(2, partner, third), []int64{partner, third}, action.AllowedOnce},
		{"too few are left", newTeam(2, owner, partner), newTeam(2, partner, third), []int64{partner}, action.Refused},
	} {
		t.Run(c.name, func(t *testing.T) {
			run(t, c.before.configure, func(t *testing.T, r *rig) {
				a := r.on("prod", "echo deploy")
				r.tapAs(owner, r.card("echo deploy"), "Allow once")
				c.before.edit(c.after.rule.Approvals, c.after.rule.Approvers...)
				for _, who := range c.thenAllow {
					r.tapAs(who, r.card("echo deploy"), "Allow once")
				}
				Equal(t, "ending", a.ending(), c.want)
			})
		})
	}
}

func TestARouteThatCannotBeMetDenies(t *testing.T) {
	run(t, newTeam(2, owner).configure, func(t *testing.T, r *rig) {
		a := r.on("prod", "echo deploy")
		Equal(t, "denies", a.ending() == action.Refused && a.verdict.Verdict(a.Request).Denies(), true)
		Contains(t, a.verdict.Verdict(a.Request).Denial, "2 must allow, but only 1 may")
		Equal(t, "cards", len(r.find("echo deploy")), 0)
	})
}

func TestAQuorumEndsWhenTooFewCardsArrive(t *testing.T) {
	tm := &team{rule: routes.Rule{Approvers: []int64{owner, partner}, Approvals: 2}}
	run(t, tm.configure, func(t *testing.T, r *rig) {
		r.set(partner, line{down: true})
		Equal(t, "ending", r.on("prod", "echo deploy").ending(), action.Unreachable)
	})
}

func TestNobodyPassesAQuorumByAGrantOrTheTerminal(t *testing.T) {
	tm := newTeam(1)
	run(t, tm.configure, func(t *testing.T, r *rig) {
		r.on("prod", "echo granted")
		r.tapAs(owner, r.card("echo granted"), "Allow for session")
		open := r.on("prod", "echo open")
		card := r.card("echo open")
		tm.edit(2)
		r.tapAs(owner, card, "Use terminal")
		r.tapAs(owner, card, "Allow for session")
		r.Arrive(person(owner), "", time.Time{})
		pass(0)
		Equal(t, "the open request", open.ending(), 0)
		Equal(t, "a repeat", r.on("prod", "echo granted").ending(), 0)
	})
}

func TestHereKeepsToItsHostAndItsSender(t *testing.T) {
	run(t, newTeam(1, owner).configure, func(t *testing.T, r *rig) {
		r.Arrive(person(partner), "", time.Time{})
		prod := r.on("prod", "echo 1")
		Equal(t, "not the sender's to decide", prod.ending(), 0)
		Equal(t, "the sender's", r.on("laptop", "echo 2").ending(), action.HandedBack)
		r.Presence.Leave(partner, "")

		laptop := r.on("laptop", "echo 3")
		r.Arrive(person(owner), "prod", time.Time{})
		pass(0)
		Equal(t, "the host named", prod.ending(), action.HandedBack)
		Equal(t, "another host", laptop.ending(), 0)
		r.Presence.Leave(partner, "")
		Equal(t, "after someone else's /away", r.on("prod", "echo 4").ending(), action.HandedBack)
		r.Presence.Leave(partner, "prod")
		Equal(t, "after /away prod", r.on("prod", "echo 5").ending(), 0)
	})
}

func TestListsShowOnlyWhatTheirChatMaySee(t *testing.T) {
	run(t, newTeam(1, owner).configure, func(t *testing.T, r *rig) {
		for _, host := range []string{"prod", "laptop"} {
			r.on(host, "echo granted-"+host)
			card := r.card("echo granted-" + host)
			if host == "laptop" {
				card = r.cardIn(owner, "echo granted-laptop")
			}
			r.tapAs(owner, card, "Allow for session")
			r.on(host, "echo open-"+host)
		}
		for to, want := range map[routing.Audience]string{
			{Chat: owner}:               "prod laptop",
			{Chat: partner}:             "laptop",
			{Chat: group}:               "prod",
			{Chat: group, Topic: topic}: "prod",
			{Chat: group, Topic: 7}:     "",
			{Chat: -5}:                  "",
		} {
			for _, list := range []cards.Message{r.chat.Pending(to), r.chat.Grants(to)} {
				shown := slices.DeleteFunc([]string{"prod", "laptop"}, func(host string) bool { return !strings.Contains(list.Text.String(), host) })
				Equal(t, fmt.Sprint(to), strings.Join(shown, " "), want)
			}
		}
		r.tapAs(partner, message{Message: r.chat.Grants(ownersChat), at: cards.Place{Chat: partner}}, "Revoke all")
		Equal(t, "a grant that was not listed", r.on("prod", "echo granted-prod").ending(), action.Repeated)
	})
}

// A poll is one request, and what the test alone knows of its approvals.
type poll struct {
	*asker
	command string
	quorum  int            // as the route asked at the start
	may     []int64        // and who could approve then
	allowed map[int64]bool // those of them who have said yes
}

func TestAnyOrderOfEventsKeepsTheQuorum(t *testing.T) {
	everyone := []int64{owner, partner, third}
	metQuorums := 0
	for seed := range uint64(20) {
		tm := newTeam(2, everyone...)
		if seed%2 == 0 {
			tm.rule.Chat, tm.rule.Topic = 0, 0 // a card for each approver
		}
		run(t, tm.configure, func(t *testing.T, r *rig) {
			s := &story{rig: r, Rand: rand.New(rand.NewPCG(seed, 1))}
			var polls []*poll
			var seen []message // cards as they once read
			for range 60 {
				if len(polls) == 0 || polls[len(polls)-1].ending() != 0 {
					p := &poll{command: fmt.Sprintf("echo poll-%d.", len(polls)), quorum: tm.rule.Approvals, may: tm.rule.Approvers, allowed: map[int64]bool{}}
					asked := request(Bash(p.command))
					asked.Origin.Host = "prod"
					if s.IntN(2) == 0 {
						asked.Confirm = confirmsAfter(pick(s, 0, 3*time.Second))
					}
					p.asker = r.ask(asked)
					polls = append(polls, p)
					seen = nil
				}
				p := polls[len(polls)-1]
				seen = append(seen, r.find(p.command)...)
				who := pick(s, owner, partner, third, stranger)
				switch n := s.IntN(20); {
				case n < 2:
					tm.edit(pick(s, 1, 2, 2, 3), pick(s, everyone, everyone, everyone[1:], everyone[:2])...)
				case n < 4:
					r.set(pick(s, owner, partner, group), line{lag: pick(s, 0, 7*time.Second), lost: s.IntN(8) == 0})
				case n < 7 || len(seen) == 0:
					pass(10 * time.Second)
				case n == 7:
					r.tapAs(who, pick(s, seen...), "Deny")
				default:
					if slices.Contains(p.may, who) {
						p.allowed[who] = true
					}
					if n%2 == 0 {
						r.reply(who, pick(s, seen...), "yes")
					} else {
						r.tapAs(who, pick(s, seen...), "Allow once")
					}
				}
			}
			r.Close(context.Background())
			pass(0)
			answered := map[string]int{}
			var order []string
			for _, row := range r.rows() {
				if _, known := answered[row.ApprovalRef]; !known {
					order = append(order, row.ApprovalRef)
				}
				answered[row.ApprovalRef] = len(slices.Compact(slices.Sorted(slices.Values(row.ActorRefs))))
			}
			for i, p := range polls {
				if !p.spend() {
					continue
				}
				if len(p.allowed) < p.quorum || answered[order[i]] < p.quorum {
					t.Errorf("seed %d: %s needed %d, and was allowed by %v with %d in the ledger", seed, p.command, p.quorum, p.allowed, answered[order[i]])
				}
				if p.quorum > 1 {
					metQuorums++
				}
			}
		})
	}
	if metQuorums < 10 {
		t.Errorf("only %d quorums were met, which proves little", metQuorums)
	}
}
