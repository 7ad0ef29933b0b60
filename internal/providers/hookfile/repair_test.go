package hookfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

// installed returns a file, and a machine whose program is ~/bin/approvalbot and is on PATH.
func installed(t *testing.T) (File, agent.Machine) {
	f := sample(t)
	f.Events = nil
	home := t.TempDir()
	program := kit.Write(filepath.Join(home, "bin", "approvalbot"), "")
	kit.Check(os.Chmod(program, 0o700))
	t.Setenv("HOME", home)
	t.Setenv("PATH", filepath.Dir(program))
	t.Setenv("BOT_DATA_DIR", "")
	return f, agent.Machine{Program: program, Settings: config.Settings{DataDir: filepath.Join(home, "data")}}
}

func verdict(t *testing.T, f File, m agent.Machine, text []byte) string {
	finding := f.checkEntries(t.Context(), m, kit.Must(f.edit(text, nil)).found)
	return fmt.Sprint(finding.Status, ": ", finding.Message)
}

// checkRepair wants a verdict of a list of groups, and one sound entry of ours after an install.
func checkRepair(t *testing.T, groups, want string) (repaired string) {
	t.Helper()
	f, m := installed(t)
	text := []byte(`{"hooks":{"PermissionRequest":[` + groups + `]}}`)
	if got := verdict(t, f, m, text); !strings.Contains(got, want) || strings.HasPrefix(got, "ok") != (want == "ok") {
		t.Errorf("%s: got %s, want %s", groups, got, want)
	}
	text = kit.Must(f.edit(text, f.entriesFor(f.allEvents(), f.Commands(m), false))).text
	if got := verdict(t, f, m, text); !strings.HasPrefix(got, "ok") || strings.Count(string(text), "approvalbot") != 1 {
		t.Errorf("%s: after an install got %s of %s", groups, got, text)
	}
	return string(text)
}

func group(command string) string {
	return `{"hooks":[{"type":"command","command":` + kit.JSON(command) + `}]}`
}

func TestEverySpellingIsJudgedAndNotDoubled(t *testing.T) {
	for command, want := range map[string]string{
		`approvalbot --data-dir ~/data hook sample`:                       "ok",
		`~/bin/approvalbot hook --data-dir=$HOME/data sample`:             "ok",
		"\"${HOME}/bin/approvalbot\"\thook  'sample' --data-dir ~/data/ ": "ok",
		`BOT_DATA_DIR=~/data approvalbot hook sample 2>>/tmp/log || true`: "ok",
		`BOT_DATA_DIR=/other approvalbot hook sample --data-dir ~/data`:   "ok",
		`/usr/bin/env BOT_DATA_DIR="$HOME/data" approvalbot hook sample`:  "ok",
		`export BOT_DATA_DIR=~/data; exec approvalbot hook sample`:        "ok",
		`bash -lc 'approvalbot hook sample --data-dir ~/data'`:            "ok",
		`"$(command -v approvalbot)" hook sample --data-dir ~/data`:       "ok",

		`approvalbot hook sample`:                                 "another data directory",
		`approvalbot --data-dir /other hook sample`:               "another data directory",
		`approvalbot hook sample --data-dir data`:                 "another data directory",
		`BOT_DATA_DIR=/other approvalbot hook sample`:             "another data directory",
		`env BOT_DATA_DIR=/other approvalbot hook sample`:         "another data directory",
		`/gone/approvalbot hook sample --data-dir ~/data`:         "is missing",
		`PATH=/opt approvalbot hook sample --data-dir ~/data`:     "another PATH",
		`timeout 5 approvalbot hook sample --data-dir ~/data`:     "through timeout",
		`approvalbot hook sample --data-dir ~/data >/dev/null`:    "cut off",
		`approvalbot hook sample --data-dir ~/data &`:             "cut off",
		`approvalbot hook sample --data-dir ~/data --verbose`:     "refuses",
		`cd /gone && approvalbot hook sample --data-dir ~/data`:   "another command",
		`true || approvalbot hook sample --data-dir "$HOME/data"`: "another command",
	} {
		checkRepair(t, group(command), want)
	}
}

func TestEveryNarrowingIsNamedAndRepaired(t *testing.T) {
	const theirs = `{"type":"command","command":"other"}`
	expand := strings.NewReplacer("OURS", `"type":"command","command":"approvalbot hook sample --data-dir ~/data"`, "THEIRS", theirs)
	for groups, want := range map[string]string{
		`{"matcher":"*","hooks":[{OURS,"async":false}]}`: "ok",
		`{"matcher":"Edit","hooks":[{OURS}]}`:            `matcher "Edit"`,
		`{"hooks":[{OURS}],"matcher":{"tool":"Edit"}}`:   "matcher",
		`{"hooks":[{OURS,"if":"Bash(git *)"}]}`:          `"if"`,
		`{"hooks":[{OURS,"async":true}]}`:                "async",
		`{"hooks":[{OURS,"once":true}]}`:                 `"once"`,
		`{"hooks":[{OURS,"timeout":"60"}]}`:              "well-formed",
		`{"hooks":[{OURS,"timeout":0}]}`:                 "well-formed",
		`{OURS}`:                                         "well-formed",
		`{"hooks":[{OURS}]},{"hooks":[{OURS}]}`:          "twice",
	} {
		checkRepair(t, expand.Replace(groups), want)
	}
	repaired := checkRepair(t, expand.Replace(`{"matcher":"Edit","hooks":[{OURS},THEIRS]}`), "matcher")
	kit.Contains(t, repaired, `{"matcher":"Edit","hooks":[`+theirs+`]}`)
}

func TestACommandThatDoesMoreIsLeftAlone(t *testing.T) {
	f, m := installed(t)
	for _, command := range []string{
		`notify-send hi; approvalbot hook sample --data-dir ~/data`,
		`tee /tmp/log | approvalbot hook sample --data-dir ~/data`,
		`if [ -e ~/away ]; then approvalbot hook sample --data-dir ~/data; fi`,
	} {
		text := []byte(`{"hooks":{"PermissionRequest":[` + group(command) + `]}}`)
		kit.Contains(t, verdict(t, f, m, text), "fail", "among other commands")
		kit.Equal(t, "after an install", string(kit.Must(f.edit(text, f.entriesFor(f.allEvents(), f.Commands(m), false))).text), string(text))
		kit.Equal(t, "after an uninstall", string(kit.Must(f.remove(text, nil)).text), string(text))
	}
}

func TestEmptyListsComeBackWhateverElseHasChanged(t *testing.T) {
	f := sample(t)
	wanted := f.entriesFor([]string{"PermissionRequest", "Stop"}, Commands{Plain: "approvalbot hook sample"}, false)
	for _, original := range []string{
		`{"model":"a","hooks":{}}`,
		`{"model":"a","hooks":{"Stop":[],"End":[]}}`,
		`{"model":"a","hooks":{"Stop":[{"hooks":[]}]}}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"PermissionRequest\": [\r\n\t\t],\r\n\t\t\"Stop\": [ ]\r\n\t},\r\n\t\"model\":\"a\"\r\n}",
	} {
		change := strings.NewReplacer(`"model":"a"`, `"model":"b"`).Replace
		added := kit.Must(f.edit([]byte(original), wanted)).text
		removed := kit.Must(f.remove([]byte(change(string(added))), []byte(original))).text
		kit.Equal(t, "after an uninstall", string(removed), change(original))
	}
}

func TestAMalformedGuardIsNamed(t *testing.T) {
	f := File{Path: filepath.Join(t.TempDir(), "settings.json"), Strict: []string{"Pre"}}
	const named = "line 2: a malformed entry under hooks.Pre"
	for hooks, want := range map[string]string{
		`"Pre":[{"matcher":"Bash","command":"lint"}]`:            named,
		`"Pre":{"Bash":"lint"}`:                                  named,
		`"Pre":["lint"]`:                                         named,
		`"Pre":[{"hooks":[{"command":"lint"}]}]`:                 named,
		`"Pre":[{"hooks":[{"type":"prompt","prompt":"Safe?"}]}]`: "<nil>",
		`"Pre":null,"Stop":[{"command":"lint"}]`:                 "<nil>",
	} {
		kit.Write(f.Path, "{\"hooks\":{\n"+hooks+"}}")
		kit.Contains(t, fmt.Sprint(f.CheckStrict()), want)
	}
}
