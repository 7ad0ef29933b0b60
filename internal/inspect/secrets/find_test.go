package secrets_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/secrets"
)

// generated stands for RANDOM in the cases, which keeps whole tokens out of the repository.
const generated = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL"

// found returns text with the kind of each credential in its place.
func found(text string) string {
	text = strings.ReplaceAll(text, "RANDOM", generated)
	for _, s := range slices.Backward(secrets.Find(text)) {
		text = text[:s.Start] + "«" + string(s.Kind) + "»" + text[s.End:]
	}
	return text
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"see ghp_RANDOM.", "see «GitHub token»."},
		{"ghp_\u200bRANDOM", "«GitHub token»\u200b«GitHub token»"},
		{"eyJRANDOM.RANDOM.RANDOM", "«JWT»"},
		{"123456:AARANDOM", "123456:«bot token»"},
		{"DB_PASSWORD=hunter2 make", "DB_PASSWORD=«password» make"},
		{"password=ab(1c,d;ls", "password=«password»;ls"},
		{`{"clientSecret": "two words"}`, `{"clientSecret": "«secret»"}`},
		{`api_key: str = "abc"`, `api_key: str = "«key»"`},
		{`token="abc$(id)"`, `token="«token»$(id)"`},
		{"password: Two words\n", "password: «password»\n"},
		{"token: |\n  abc\nnext: 1", "token: |\n  «token»\nnext: 1"},
		{"Authorization: Bearer abc", "Authorization: Bearer «authorization»"},
		{"Cookie: a=1; b=2", "Cookie: a=«cookie»; b=«cookie»"},
		{"ENV API_KEY RANDOM", "ENV API_KEY «key»"},
		{"https://bob:pw@example.com/a", "https://bob:«password»@example.com/a"},
		{"https://bob:p/w@example.com", "https://bob:«password»@example.com"},
		{"https://RANDOM@example.com", "https://«token»@example.com"},
		{"ALTER USER a PASSWORD 'pw'", "ALTER USER a PASSWORD '«password»'"},
		{"BEGIN PRIVATE KEY--\nRANDOM\nab==\n; ls", "BEGIN PRIVATE KEY--\n«private key»\n«private key»\n; ls"},
		{"kind: Secret\ndata:\n  any: abc\n", "kind: Secret\ndata:\n  any: «secret»\n"},
	} {
		if got := found(c.text); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestFindLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"TOKEN=$OTHER",
		"TOKEN= make",
		"token == other",
		"token = load()",
		"the password: ask the team",
		"secret:latest",
		"https://example.com:8080/a@b",
		"npm_config_registry",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b",
	} {
		if got := found(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestNamed(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        secrets.Kind
	}{
		{"PGPASSWORD", "word", secrets.Password},
		{"apiKey", "word", secrets.Key},
		{"GITHUB_PAT", "word", secrets.Token},
		{"secret_value", "word", secrets.Secret},
		{"key", "word", ""},
		{"key", generated, secrets.Key},
		{"public_key", generated, ""},
		{"next_token", "word", ""},
		{"TOKEN_FILE", generated, ""},
		{"--no-password", generated, ""},
		{"PWD", generated, ""},
		{"password", "False", ""},
		{"password", "/run/secrets/db", ""},
		{"password", "{{ vault }}", ""},
	} {
		if span, _ := secrets.Named(c.name, c.value); span.Kind != c.want {
			t.Errorf("%s=%s: got %q, want %q", c.name, c.value, span.Kind, c.want)
		}
	}
}

func TestIsHost(t *testing.T) {
	for word, want := range map[string]bool{
		"example.com": true, "example.com:22": true, "10.0.0.1/a": true,
		"localhost": false, "a.b": false, "1.2": false, "example.com!": false,
	} {
		if got := secrets.IsHost(word); got != want {
			t.Errorf("%s: got %v, want %v", word, got, want)
		}
	}
}

func TestMerge(t *testing.T) {
	got := secrets.Merge([]secrets.Span{
		{Start: 4, End: 6, Kind: secrets.Key},
		{Start: 8, End: 8, Kind: secrets.Key},
		{Start: 1, End: 4, Kind: secrets.Token},
	})
	want := []secrets.Span{{Start: 1, End: 6, Kind: secrets.Token}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
