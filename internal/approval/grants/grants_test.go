package grants_test

import (
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/approval/grants"
	"approvalbot/internal/fingerprint"
	. "approvalbot/test/kit"
)

var (
	session, otherSession = fingerprint.Keyed{1}, fingerprint.Keyed{2}
	request, otherRequest = fingerprint.Keyed{3}, fingerprint.Keyed{4}
)

const giver = 7

func only(person int64) func(int64) bool { return func(id int64) bool { return id == person } }

func granted() *grants.Book {
	var book grants.Book
	book.Give(grants.Grant{Session: session, Repeat: request, Giver: giver})
	return &book
}

func TestGrantCoversOneRequestOfOneSession(t *testing.T) {
	book := granted()
	Equal(t, "the same", book.Covers(session, request, only(giver)), true)
	Equal(t, "another request", book.Covers(session, otherRequest, only(giver)), false)
	Equal(t, "another session", book.Covers(otherSession, request, only(giver)), false)
	Equal(t, "its giver has gone", book.Covers(session, request, only(giver+1)), false)
}

func TestEveryWayThatAGrantEnds(t *testing.T) {
	for name, end := range map[string]func(*grants.Book){
		"revoked":      func(b *grants.Book) { b.Revoke(b.List()[0].ID) },
		"session over": func(b *grants.Book) { b.EndSession(session) },
		"expired":      func(*grants.Book) { time.Sleep(grants.Life) },
	} {
		synctest.Test(t, func(t *testing.T) {
			book := granted()
			end(book)
			Equal(t, name+": covers", book.Covers(session, request, only(giver)), false)
			Equal(t, name+": listed", len(book.List()), 0)
		})
	}
}

func TestGivingAgainReplacesTheGrant(t *testing.T) {
	book := granted()
	old := book.List()[0].ID
	book.Give(grants.Grant{Session: session, Repeat: request, Giver: giver})
	Equal(t, "listed", len(book.List()), 1)
	Equal(t, "the old one can be revoked", book.Revoke(old), false)
}
