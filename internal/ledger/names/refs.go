package names

import (
	"strconv"
	"strings"

	"approvalbot/internal/fingerprint"
)

// maxHostName is the length of the longest name in DNS.
const maxHostName = 253

// Host returns a machine as a party.
func Host(key fingerprint.Key, name string) Party {
	return Party{Ref: HostRef(key, name), Name: name[:min(len(name), maxHostName)]}.signed(key)
}

// Actor returns a Telegram user as a party.
func Actor(key fingerprint.Key, id int64, name string) Party {
	return Party{Ref: ActorRef(key, id), ID: id, Name: name}.signed(key)
}

func (p Party) signed(key fingerprint.Key) Party {
	p.Name = strings.ToValidUTF8(p.Name, "\uFFFD") // as it will be read back
	p.MAC = key.Ref("name", p.Ref, strconv.FormatInt(p.ID, 10), p.Name).String()
	return p
}

// agrees reports whether the key bears out all that it can of a party. Without
// a MAC, that is a host's name or an operator's id, since the reference is made of it.
func (p Party) agrees(key fingerprint.Key) bool {
	switch {
	case p.MAC != "":
		return p == p.signed(key)
	case p.ID != 0:
		return p.Ref == ActorRef(key, p.ID)
	}
	return p.Ref == HostRef(key, p.Name)
}

// HostRef returns what stands for a machine in the ledger. Letter case makes no difference.
func HostRef(key fingerprint.Key, host string) string {
	return key.Ref("host", strings.ToLower(host)).String()
}

// ActorRef returns what stands for a Telegram user in the ledger.
func ActorRef(key fingerprint.Key, id int64) string {
	return key.Ref("actor", strconv.FormatInt(id, 10)).String()
}

// CodeRef returns what stands for a card's request code in the ledger. Letter case makes no difference.
func CodeRef(key fingerprint.Key, code string) string {
	return key.Ref("code", strings.ToLower(code)).String()
}
