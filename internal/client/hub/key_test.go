package hub_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"approvalbot/internal/client/hub"
	. "approvalbot/test/kit"
)

func TestCheckName(t *testing.T) {
	for name, want := range map[string]bool{
		"build-7.eu_west":       true,
		strings.Repeat("a", 64): true,
		strings.Repeat("a", 65): false,
		"":                      false,
		"-v":                    false,
		"two words":             false,
	} {
		Equal(t, "accepts "+name, hub.CheckName(name) == nil, want)
	}
}

func TestKeyLine(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte("\x00\x00\x00\x0bssh-ed25519 and the key"))
	key := "ssh-ed25519 " + encoded
	line := `restrict,command="/bin/approvalbot relay --host laptop --data-dir /data" ` + key + " approvalbot-laptop"
	for text, want := range map[string]string{
		key:                            line,
		"\uFEFF" + key + " dev@pc\r\n": line,
		key + "\n" + key:               "",
		"ssh-rsa " + encoded:           "",
		"ssh-ed25519":                  "",
		"":                             "",
	} {
		got, err := hub.KeyLine("/bin/approvalbot", "/data", "laptop", text)
		Equal(t, text, got, want)
		Equal(t, "refused", err != nil, want == "")
	}
}
