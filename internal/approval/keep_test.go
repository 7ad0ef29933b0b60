package approval_test

import (
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/inspect/reach"
	. "approvalbot/test/kit"
)

func (r *rig) inRepository(session string, origin action.Origin) *asker {
	asked := request(Bash("go test ./"+session, `"session_id":`+JSON(session)))
	asked.Origin = origin
	asked.Snapshot.Reach = reach.Reach{Root: "/" + session, Repository: "shop", Families: []reach.Family{{Name: "go test"}}}
	return r.ask(asked)
}

func TestAKeptGrantEndsForGood(t *testing.T) {
	laptop := action.Origin{Host: "laptop", Remote: true}
	for name, end := range map[string]func(*rig, string){
		"revoked": func(r *rig, _ string) {
			<-r.press(owner, message{}, message{Message: r.chat.Grants(ownersChat)}.token("Revoke all"))
		},
		"its giver was removed and added": func(_ *rig, dir string) {
			roster := operators.Roster{DataDir: dir}
			Check(roster.Add(owner))
			Check(roster.Remove([]int64{owner}))
			Check(roster.Add(owner))
		},
		"its host was dropped": func(_ *rig, dir string) { Check(admission.SetDropped(dir, []string{"laptop"})) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := TempDir(t)
			run(t, func(o *approval.Options) { o.DataDir = dir }, func(t *testing.T, r *rig) {
				r.inRepository("one", laptop)
				r.tap(r.card("./one"), "Allow similar: go test")
				card := r.card("./one")
				Contains(t, card.text(), "Keep: any agent, this repository, this host")
				token := card.token(cards.KeepLabel)
				Equal(t, "a stranger's tap", (<-r.press(987654, card, token)).Taken, false)
				Equal(t, "a wrong token", (<-r.press(owner, card, token[:len(token)-1])).Taken, false)
				Equal(t, "the tap", (<-r.press(owner, card, token)).Taken, true)
				Equal(t, "a second tap", (<-r.press(owner, card, token)).Taken, false)

				Equal(t, "a new session", r.inRepository("two", laptop).spend(), true)
				rows := r.rows()
				Equal(t, "its row", rows[3].Scope+" "+rows[3].YesRef, "kept "+rows[0].ApprovalRef)
				Equal(t, "a host of the same name", r.inRepository("three", action.Origin{Host: "laptop"}).ending(), 0)
				pass(time.Second)
				end(r, dir)
				Equal(t, "afterwards", r.inRepository("four", laptop).ending(), 0)
				Lacks(t, Read(dir, "kept-grants"), "go test")
			})
		})
	}
}
