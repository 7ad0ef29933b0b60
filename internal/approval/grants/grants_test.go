package grants_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/approval/grants"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/reach"
	. "approvalbot/test/kit"
)

var (
	session, otherSession = fingerprint.Keyed{1}, fingerprint.Keyed{2}
	request, otherRequest = fingerprint.Keyed{3}, fingerprint.Keyed{4}
)

const giver = 7

func covers(book *grants.Book, need grants.Need, decider int64) bool {
	used := grants.Covering(book.Of(need), need, func(id int64) bool { return id == decider }, time.Now())
	book.CountUse(used)
	return len(used) > 0
}

func granted() *grants.Book {
	var book grants.Book
	book.Give(grants.Grant{Scope: grants.Exact, For: grants.Need{Session: session, Repeat: request}, Giver: giver, Until: time.Now().Add(grants.Life)})
	return &book
}

func TestGrantCoversOneRequestOfOneSession(t *testing.T) {
	book := granted()
	Equal(t, "the same", covers(book, grants.Need{Session: session, Repeat: request}, giver), true)
	Equal(t, "another request", covers(book, grants.Need{Session: session, Repeat: otherRequest}, giver), false)
	Equal(t, "another session", covers(book, grants.Need{Session: otherSession, Repeat: request}, giver), false)
	Equal(t, "its giver has gone", covers(book, grants.Need{Session: session, Repeat: request}, giver+1), false)
}

func TestEveryWayThatAGrantEnds(t *testing.T) {
	for name, end := range map[string]func(*grants.Book){
		"revoked":      func(b *grants.Book) { Check(b.End(func(*grants.Grant) bool { return true })) },
		"session over": func(b *grants.Book) { b.EndSession(session) },
		"expired":      func(*grants.Book) { time.Sleep(grants.Life) },
	} {
		synctest.Test(t, func(t *testing.T) {
			book := granted()
			end(book)
			Equal(t, name+": covers", covers(book, grants.Need{Session: session, Repeat: request}, giver), false)
			Equal(t, name+": listed", len(book.List()), 0)
		})
	}
}

func TestGivingAgainReplacesTheGrant(t *testing.T) {
	book := granted()
	old := book.List()[0].ID
	book.Give(grants.Grant{Scope: grants.Exact, For: grants.Need{Session: session, Repeat: request}, Giver: giver, Until: time.Now().Add(grants.Life)})
	Equal(t, "listed", len(book.List()), 1)
	Equal(t, "the old one is listed", book.List()[0].ID == old, false)
}

func commandIn(root string, families ...reach.Family) grants.Need {
	return grants.Need{Session: session, Reach: reach.Reach{Root: root, Families: families}}
}

func editIn(root string) grants.Need {
	return grants.Need{Session: session, Reach: reach.Reach{Root: root, Edits: true}}
}

func TestWiderGrantsKeepToTheirReach(t *testing.T) {
	reads, test := reach.Family{Name: "reads"}, reach.Family{Name: "npm test", Pin: "one"}
	var book grants.Book
	book.Give(grants.Grant{Scope: grants.Similar, For: commandIn("/shop", reads), Giver: giver, Until: time.Now().Add(grants.Life)})
	book.Give(grants.Grant{Scope: grants.Similar, For: commandIn("/shop", test), Giver: giver, Until: time.Now().Add(grants.Life)})
	book.Give(grants.Grant{Scope: grants.Edits, For: editIn("/blog"), Giver: giver, Until: time.Now().Add(grants.Life)})
	exact := commandIn("/wiki", reads)
	exact.Repeat = request
	book.Give(grants.Grant{Scope: grants.Exact, For: exact, Giver: giver, Until: time.Now().Add(grants.Life)})
	for name, c := range map[string]struct {
		need grants.Need
		want bool
	}{
		"one family":                  {commandIn("/shop", reads), true},
		"families of two grants":      {commandIn("/shop", test, reads), true},
		"one more family":             {commandIn("/shop", reads, reach.Family{Name: "go test"}), false},
		"a task that has changed":     {commandIn("/shop", reach.Family{Name: "npm test", Pin: "two"}), false},
		"no family":                   {commandIn("/shop"), false},
		"another project":             {commandIn("/blog", reads), false},
		"the family of an exact one":  {commandIn("/wiki", reads), false},
		"an edit":                     {editIn("/blog"), true},
		"an edit in another project":  {editIn("/shop"), false},
		"nothing that can be granted": {grants.Need{Session: session}, false},
	} {
		Equal(t, name, covers(&book, c.need, giver), c.want)
	}
	var uses []int
	for _, g := range book.List() {
		uses = append(uses, g.Uses)
	}
	Equal(t, "uses, newest first", fmt.Sprint(uses), "[0 1 1 2]")
}
