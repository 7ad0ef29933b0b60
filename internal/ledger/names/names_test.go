package names_test

import (
	"fmt"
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
	kit.Equal(t, "party", kit.Must(names.Read(dir, key)).Parties[names.ActorRef(key, 7)], names.Actor(key, 7, "lead"))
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
			if got := kit.Must(names.Read(dir, key)).Parties; !maps.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestAChangedNameIsNotShown(t *testing.T) {
	lead, host := names.Actor(key, 7, "lead"), names.Host(key, "prod")
	row := []byte(`{"actor_ref":"` + lead.Ref + `","host_ref":"` + host.Ref + `"}`)
	signed := fmt.Sprintf(`{"ref":%q,"id":7,"name":"lead","mac":%q}`, lead.Ref, lead.MAC)
	unsigned := fmt.Sprintf(`{"ref":%q,"id":7,"name":"lead"}`, lead.Ref)
	unsignedHost := fmt.Sprintf(`{"ref":%q,"name":"prod"}`, host.Ref)
	for _, c := range []struct {
		text, shown string
		unsigned    int
		fault       bool
	}{
		{signed, "lead", 0, false},
		{unsigned + "\n" + unsignedHost, "leadprod", 1, false},
		{strings.Replace(signed, "lead", "intern", 1), "", 0, true},
		{strings.Replace(signed, ":7,", ":8,", 1), "", 0, true},
		{strings.Replace(unsigned, ":7,", ":8,", 1), "", 0, true},
		{strings.Replace(unsignedHost, "prod", "test", 1), "", 0, true},
		{signed + "\n" + strings.Replace(unsigned, "lead", "intern", 1), "lead", 0, false},
		{fmt.Sprintf(`{"ref":%q,"name":"prod"}`, names.HostRef(fingerprint.NewKey(), "prod")), "", 0, false},
	} {
		dir := kit.TempDir(t)
		kit.Write(filepath.Join(dir, "audit.names"), c.text)
		stored := kit.Must(names.Read(dir, key))
		kit.Equal(t, c.text, stored.Parties[lead.Ref].Name+stored.Parties[host.Ref].Name, c.shown)
		kit.Equal(t, c.text+": unsigned", stored.Unsigned(), c.unsigned)
		kit.Equal(t, c.text+": fault", stored.CheckRow(row) != nil, c.fault)
	}
}

func TestALargeFileLosesNoName(t *testing.T) {
	dir := kit.TempDir(t)
	kit.Check(names.Remember(dir, names.Host(key, "laptop")))
	kit.Write(filepath.Join(dir, "audit.names"), strings.Repeat(kit.Read(dir, "audit.names"), 10_000))
	kit.Check(names.Remember(dir, names.Host(key, "server")))
	stored := kit.Must(names.Read(dir, key))
	kit.Equal(t, "parties", len(stored.Parties), 2)
	kit.Contains(t, fmt.Sprint(stored.Doubt), "audit.names has passed 1 MiB")
}
