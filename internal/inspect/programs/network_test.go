package programs_test

import (
	"strings"
	"testing"

	"approvalbot/internal/inspect/programs"
)

func TestGraveEffectsOfNetworkClientsAndSecretStores(t *testing.T) {
	const grave = programs.Destructive | programs.Publishes
	for want, commands := range map[programs.Effects][]string{
		programs.Destructive: {
			"curl -sXDELETE example.com/a", "curl --request=delete example.com/a", "http DELETE example.com/a",
			"wget --method=DELETE example.com", "ssh-add -D", "rsync -a --delete a/ b/", "ldapdelete uid=a",
			"vault kv metadata delete a", "vault token revoke a", "op item delete a", "pass rm a",
			"security delete-keychain a", "gpg --delete-secret-keys a", "cryptsetup luksFormat /dev/sdb",
		},
		programs.Publishes: {
			"curl -T a.zip example.com", "curl -F file=@a.zip example.com", "wget --post-file=a example.com",
			"scp -P 22 a host:b", "rsync -a a/ host:b", "vault kv put a b=c", "ngrok http 80",
		},
		0: {
			"curl example.com/delete", "curl -T a http://localhost:80/a", "scp host:a .", "sftp host:a", "ssh-add -l",
			"rsync -an --delete a/ host:b", "rsync a ./b:c", "vault kv get delete", "pass show rm", "dig DELETE",
		},
	} {
		for _, command := range commands {
			call := programs.Match(strings.Fields(command))
			if got := call.Effects() & grave; got != want {
				t.Errorf("%s: got effects %b, want %b", command, got, want)
			}
		}
	}
}
