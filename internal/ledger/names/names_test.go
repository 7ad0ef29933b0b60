package names_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger/names"
	"approvalbot/test/kit"
)

var key = fingerprint.NewKey()

func TestAPartyIsStoredOnceForEachName(t *testing.T) {
	dir := kit.TempDir(t)
	for _, name := range []string{"lead", "lead", "on\ncall \"\xff", "lead", "lead"} {
		kit.Check(names.Remember(dir, names.Actor(key, 7, name)))
	}
	kit.Equal(t, "lines", strings.Count(kit.Read(dir, "audit.names"), "\n"), 3)
	kit.Equal(t, "party", kit.Must(names.Read(dir))[names.ActorRef(key, 7)], names.Actor(key, 7, "lead"))
	kit.Equal(t, "mode", kit.Must(os.Stat(filepath.Join(dir, "audit.names"))).Mode(), 0o600)
}

func TestDamageCostsNoOtherName(t *testing.T) {
	laptop := names.Host(key, "laptop")
	server := names.Host(key, "server")
	for name, damage := range map[string]func(string) string{
		"torn line":    func(text string) string { return text + `{"ref":"hm` },
		"no last end":  strings.TrimSpace,
		"CRLF and BOM": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			dir := kit.TempDir(t)
			kit.Check(names.Remember(dir, laptop))
			kit.Write(filepath.Join(dir, "audit.names"), damage(kit.Read(dir, "audit.names")))
			kit.Check(names.Remember(dir, server))
			want := map[string]names.Party{laptop.Ref: laptop, server.Ref: server}
			if got := kit.Must(names.Read(dir)); !maps.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
