package operators

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"approvalbot/internal/safefile"
)

// InvitationLife is how long a pairing link works.
const InvitationLife = 10 * time.Minute

// The invitation is a file, so that setup can pair through a daemon that is
// already polling. It holds only a hash of the code.
const invitationName = "invitation"

// Faults of Redeem.
var (
	ErrNotInvited = errors.New("no such invitation")
	ErrExpired    = errors.New("the pairing link has expired; run approvalbot setup for a new one")
)

// Invite returns a link that makes its first user an operator, and voids any
// earlier one. It is a credential: show it on a terminal, never in a log.
func (r Roster) Invite(botName string) (string, error) {
	code := rand.Text()
	record := fmt.Appendf(nil, "%x %d\n", sha256.Sum256([]byte(code)), time.Now().Add(InvitationLife).Unix())
	return "https://t.me/" + botName + "?start=" + code, safefile.WriteFile(r.DataDir, invitationName, record)
}

// Invited reports whether a link is out and unused.
func (r Roster) Invited() bool {
	_, err := os.Lstat(filepath.Join(r.DataDir, invitationName))
	return err == nil
}

// Uninvite voids the link.
func (r Roster) Uninvite() error { return os.Remove(filepath.Join(r.DataDir, invitationName)) }

// Redeem spends the invitation that has this code, and pairs id.
func (r Roster) Redeem(code string, id int64) error {
	record, _ := safefile.ReadFile(r.DataDir, invitationName) // what cannot be read invites nobody
	var expires int64
	if len(r.Named) > 0 {
		return ErrNotInvited
	}
	hashThenDeadline := fmt.Sprintf("%x %%d", sha256.Sum256([]byte(code)))
	if _, err := fmt.Sscanf(string(record), hashThenDeadline, &expires); err != nil {
		return ErrNotInvited
	}
	err := ErrExpired
	if time.Now().Unix() < expires {
		err = r.Add(id)
	}
	return errors.Join(err, r.Uninvite())
}
