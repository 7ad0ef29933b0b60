package approval_test

import (
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/inspect/reach"
	. "approvalbot/test/kit"
)

// within asks for a command whose parts belong to the families.
func (r *rig) within(command string, families ...string) *asker {
	asked := request(Bash(command))
	asked.Snapshot.Reach = reach.Reach{Root: "/shop"}
	for _, name := range families {
		asked.Snapshot.Reach.Families = append(asked.Snapshot.Reach.Families, reach.Family{Name: name})
	}
	return r.ask(asked)
}

func TestASimilarGrantIsSpeltOutCountedAndRevoked(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.within("go test ./a | tail", "go test", "reads")
		r.tap(r.card("./a"), "Allow similar: go test, reads")
		Contains(t, r.card("./a").text(), "» Allowed for this session: go test, reads in this project, until ")

		Equal(t, "a long chain", r.within(strings.Repeat("ls; ", 40)+"ls", "reads").spend(), true)
		Equal(t, "another family", r.within("go vet", "go vet").ending(), 0)
		list := r.chat.Grants(ownersChat)
		Contains(t, list.Text.String(), "Covers go test, reads in this project, until ", "used 1 time")
		var scopes []string
		for _, row := range r.rows() {
			scopes = append(scopes, row.Scope)
		}
		Equal(t, "scopes", strings.Join(scopes, ","), ",similar,,similar,")

		feedback := <-r.press(owner, message{}, message{Message: list}.token("Revoke all"))
		Contains(t, feedback.Redraw.Text.String(), "no session grants")
		Equal(t, "after Revoke all", r.within("ls", "reads").ending(), 0)
	})
}

func TestNoButtonHidesPartOfItsReach(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.within("many", "go test", "go vet", "go build", "golangci-lint", "cargo clippy", "reads")
		for _, row := range r.card("many").Buttons {
			Lacks(t, row[0].Label.String(), "similar")
		}
	})
}

func TestAnUnclearReplyCanBecomeTheReasonOfADeny(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.bash("rm -rf build")
		first := <-r.reply(owner, r.card("build"), "use make clean")
		second := <-r.reply(owner, r.card("build"), "or not at all")
		Equal(t, "label", first.Buttons[0].Label.String(), "Deny with this reason")
		offer := message{at: cards.Place{Chat: owner, Message: 99}}
		r.press(stranger, offer, first.Buttons[0].Token)
		Equal(t, "before an operator taps", a.ending(), 0)

		r.press(owner, offer, first.Buttons[0].Token)
		r.press(owner, offer, second.Buttons[0].Token)
		Equal(t, "ending", a.ending(), action.Denied)
		Equal(t, "reason", a.verdict.Reason, "use make clean")
	})
}

func TestAGrantDoesNotComeBackWithItsGiver(t *testing.T) {
	current := []int64{owner}
	run(t, func(o *approval.Options) { o.Operators = func() []int64 { return current } }, func(t *testing.T, r *rig) {
		r.within("ls a", "reads")
		r.tap(r.card("ls a"), "Allow similar: reads")
		current = []int64{stranger}
		r.Policy()
		current = []int64{owner}
		Equal(t, "a similar request", r.within("ls b", "reads").ending(), 0)
	})
}
