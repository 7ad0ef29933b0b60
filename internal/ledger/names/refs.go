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
	return Party{Ref: HostRef(key, name), Name: name[:min(len(name), maxHostName)]}
}

// Actor returns a Telegram user as a party.
func Actor(key fingerprint.Key, id int64, name string) Party {
	return Party{Ref: ActorRef(key, id), ID: id, Name: name}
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
