package approval_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/ledger/journal"
	. "approvalbot/test/kit"
)

// everywhere has the team's rule apply to every request and notice.
func (tm *team) everywhere(o *approval.Options) {
	tm.configure(o)
	o.Rules = tm.rulesOn()
}

func (r *rig) finishTurn() {
	r.event("UserPromptSubmit", "")
	pass(time.Minute)
	r.event("Stop", "")
}

func TestEveryMessageGoesToItsRoutesTopic(t *testing.T) {
	configure := func(o *approval.Options) {
		newTeam(2).everywhere(o)
		o.ShowDiffs = true
	}
	run(t, configure, func(t *testing.T, r *rig) {
		sends := func(what string, act func()) {
			before := len(r.find(""))
			act()
			Equal(t, what+" arrived", len(r.find("")) > before, true)
			for _, m := range r.find("")[before:] {
				Equal(t, what, routing.Audience{Chat: m.at.Chat, Topic: m.Topic}, inTopic)
			}
		}
		sends("a notice", r.finishTurn)
		sends("a cut card", func() { r.bash("echo " + strings.Repeat("a ", 2500)) })
		sends("pages", func() { r.tapAs(owner, r.card("Cut:"), "Show all") })
		sends("an edit's card", func() { r.ask(request(Tool("Write", `{"file_path":"/tmp/note.txt","content":"hello"}`))) })
		sends("a diff", func() { r.tapAs(owner, r.card("note.txt"), "Show diff") })
		sends("a moved card", func() {
			r.tapAs(owner, message{Message: r.chat.Pending(inTopic), at: cards.Place{Chat: group}}, "Show 1")
		})
		sends("reminders", func() { pass(10 * time.Minute) })
	})
}

var inTopic = routing.Audience{Chat: group, Topic: topic}

func TestACardOfTwoApproversMatchesItsRow(t *testing.T) {
	run(t, newTeam(2).configure, func(t *testing.T, r *rig) {
		r.on("prod", "echo deploy")
		for _, who := range []int64{owner, partner} {
			open := r.card("echo deploy")
			Equal(t, open.text(), r.match(open.text()).Agrees(), true)
			r.tapAs(who, open, "Allow once")
		}
		settled := r.card("echo deploy").text()
		Contains(t, r.match(settled).String(), "closing line agrees", "receipt agrees with row 2")
		for _, names := range []string{"person 1", "person 2", "person 1, person 3", "person 1, person 2, person 3"} {
			Equal(t, names, r.match(strings.Replace(settled, "person 1, person 2", names, 1)).Agrees(), false)
		}
	})
}

func TestAStayWithNoSenderCountsOnlyWhereAnyOperatorDecides(t *testing.T) {
	configure := func(o *approval.Options) {
		newTeam(1, owner).configure(o)
		o.Journal.SetStays([]journal.Stay{{}})
	}
	run(t, configure, func(t *testing.T, r *rig) {
		Equal(t, "with no route", r.on("laptop", "echo 1").ending(), action.HandedBack)
		Equal(t, "kept to one approver", r.on("prod", "echo 2").ending(), 0)
	})
}

func TestAFormerApproverIsShownNoMore(t *testing.T) {
	tm := &team{rule: routes.Rule{Approvers: []int64{owner, partner}}}
	run(t, tm.configure, func(t *testing.T, r *rig) {
		partnersChat := routing.Audience{Chat: partner}
		r.on("prod", "echo deploy")
		list := message{Message: r.chat.Pending(partnersChat), at: cards.Place{Chat: partner}}
		tm.edit(1, owner)
		Lacks(t, r.chat.Pending(partnersChat).Text.String(), "deploy")
		r.tapAs(partner, list, "Show 1")
		Equal(t, "cards", len(r.find("echo deploy")), 2)
	})
}

func TestNoNoticeReachesThePrivateChatOfSomeoneLeftOut(t *testing.T) {
	for chat, want := range map[int64]int{owner: 1, partner: 0, stranger: 0} {
		tm := &team{rule: routes.Rule{Approvers: []int64{owner}, Chat: chat}}
		run(t, tm.everywhere, func(t *testing.T, r *rig) {
			r.finishTurn()
			Equal(t, fmt.Sprint("notices in chat ", chat), len(r.find("has finished")), want)
		})
	}
}

func TestAChatThatTookNoCardIsNotInUse(t *testing.T) {
	run(t, newTeam(1).everywhere, func(t *testing.T, r *rig) {
		r.set(group, line{down: true})
		r.prompt(Bash("make one"), 0)
		Equal(t, "state", r.State(), approval.State{Parked: 1})
		Equal(t, "after a card that failed", r.Uses(group), false)
		r.set(group, line{})
		r.bash("make two")
		Equal(t, "with a card waiting", r.Uses(group), true)
	})
}
