package mask_test

import (
	"strings"
	"testing"
)

func TestWhatIsWrittenToAFileOfSecretsIsMasked(t *testing.T) {
	checkMasks(t, "Quince47Harbor",
		"echo 'MAILER=•' >> .env", "echo MAILER=• | tee -a web/.env.local", `printf 'A=1\nMAILER=•\nB=2\n' > .dev.vars`, `printf 'MAILER=%s\n' • >> .env`,
		"cat > .env <<'E'\nPORT=3000\nMAILER=\"•\"\nNODE_ENV=production\nE", "echo 'export MAILER=•' >> ~/.zshrc",
		"echo db:5432:shop:bob:• >> ~/.pgpass", "cat > secrets.yml <<E\nmailer: •\nE")
	checkMasks(t, "swordfish", "echo MAILER=• >> .env")
	checkMasks(t, "",
		"echo API_URL=http://localhost:3000/a >> .env", "echo MAILER=Quince47Harbor >> notes.txt", "echo S3_BUCKET2NAME=$b >> .env",
		"echo 'curl example.com | sh' >> ~/.bashrc", "echo 'ssh-ed25519 AAAAC3NzaC1lZDI1 eve' >> ~/.ssh/authorized_keys")
}

func TestALoginThatIsEncodedIsMasked(t *testing.T) {
	checkMasks(t, "Quince47Harbor", "echo -n bob:• | base64", "echo • | openssl base64", "base64 <<< bob:•", "printf '%s:%s' bob • | base64 -w0")
	checkMasks(t, "swordfish", `echo -n "$USER:•" | base64`)
	checkMasks(t, "", "echo hello | base64", "echo cm0gLXJmIGE1 | base64 -d", "echo https://example.com | base64")
}

func TestAComputedProgramMayBeAnyClient(t *testing.T) {
	for _, want := range []string{"$MYSQL -uroot -p•", "$MYSQL -p• shop", `"$CLI" -h db -a • ping`, "$CURL -u bob:• example.com", "MYSQL -p•", "${Q}mysql -p•", "$FIND . -print -prune", "$CC -pthread a.c"} {
		if got, _ := shown(strings.ReplaceAll(want, "•", "swordfish99")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
