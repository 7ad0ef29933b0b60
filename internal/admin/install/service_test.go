package install

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/config"
	"approvalbot/test/kit"
)

func TestLaunchdArgumentsStayText(t *testing.T) {
	args := []string{"/Users/a b/100%/approvalbot", "--data-dir", `/x/</string><string>&"'`, "serve"}
	var plist struct {
		Args []string `xml:"dict>array>string"`
	}
	kit.Check(xml.Unmarshal([]byte(kit.Must(launchdText(service{args: args, log: "/x/<&"}))), &plist))
	if !slices.Equal(plist.Args, args) {
		t.Errorf("got %q, want %q", plist.Args, args)
	}
}

func TestBothManagersCarryTheEnvironment(t *testing.T) {
	s := service{args: []string{"/bin/approvalbot"}, environment: config.Values{config.Proxy: "http://p:1/%<", config.CodexHome: "/c"}}
	kit.Contains(t, kit.Must(systemdText(s)), `Environment="CODEX_HOME=/c"`, `Environment="HTTPS_PROXY=http://p:1/%%<"`)
	kit.Contains(t, kit.Must(launchdText(s)), "<key>CODEX_HOME</key><string>/c</string><key>HTTPS_PROXY</key><string>http://p:1/%&lt;</string>")
}

func TestStartOutlastsLaunchdRemovingTheOldService(t *testing.T) {
	for removal, starts := range map[time.Duration]bool{0: true, 10 * time.Second: true, time.Minute: false} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			err := retry(t.Context(), launchd("/Users/a").retries, func() error {
				if time.Since(began) < removal {
					return errors.New("input/output error")
				}
				return nil
			})
			kit.Equal(t, "started after "+removal.String(), err == nil, starts)
		})
	}
}

func TestAwaitServiceSaysWhyNoDaemonAnswers(t *testing.T) {
	in := Installer{DataDir: kit.TempDir(t)}
	synctest.Test(t, func(t *testing.T) {
		err := in.AwaitService(t.Context())
		if err == nil || !strings.Contains(err.Error(), "no daemon is running") {
			t.Errorf("got %v, want the reason", err)
		}
	})
}

func TestSystemdUnitExpandsNothingAndNeedsNoNewSystemd(t *testing.T) {
	unit := kit.Must(systemdText(service{args: []string{"/$a/approvalbot", "$HOME", "/${b}"}, sandboxed: true}))
	kit.Contains(t, unit, `ExecStart="/$a/approvalbot" "$$HOME" "/$${b}"`, "NoNewPrivileges=yes")
	kit.Lacks(t, unit, "RestrictSUIDSGID")
}

func TestOnlyAServiceThatMayStillRunFailsToStop(t *testing.T) {
	for command, fails := range map[[3]string]bool{
		{"sh", "-c", "exit 0"}:        false,
		{"sh", "-c", "exit 3"}:        false,
		{"no-such-manager", "a", "b"}: false,
		{"sh", "-c", "exit 1"}:        true,
	} {
		m := launchd("/Users/a")
		m.stop = [][]string{command[:]}
		kit.Equal(t, strings.Join(command[:], " "), m.halt(t.Context()) != nil, fails)
	}
}
