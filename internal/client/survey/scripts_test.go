package survey

import (
	"strings"
	"testing"
)

func TestScripts(t *testing.T) {
	home := newScratch(t, layout{
		"away.sh":       "1",
		"shop/a.sh":     "2",
		"shop/web/a.sh": "3",
		"shop/run":      "#!/usr/bin/env -S bash -e",
		"shop/outer.sh": "./a.sh; ./outer.sh",
		"shop/tool.py":  "#!/usr/bin/env python3",
		"shop/binary":   "\x7fELF\x00",
		"shop/out.sh":   "-> ../away.sh",
		"shop/pipe.sh":  pipe,
		"shop/.env":     "KEY=1",
	})
	for command, want := range map[string]string{
		"./a.sh":                  "a.sh=2",
		"sudo bash -e a.sh":       "a.sh=2",
		". ./a.sh; sh a.sh":       "a.sh=2",
		"~/shop/a.sh":             "a.sh=2",
		"cd web && ./a.sh":        "web/a.sh=3",
		"./run":                   "run=#!/usr/bin/env -S bash -e",
		"./outer.sh":              "outer.sh=./a.sh; ./outer.sh | a.sh=2",
		"source .env":             ".env=",
		"'~/shop/a.sh'":           "",
		"cd $x && ./a.sh":         "",
		"cd gone; ../a.sh":        "",
		"ssh host ./a.sh":         "",
		"cat a.sh":                "",
		"./tool.py; ./binary":     "",
		"./out.sh; sh ../away.sh": "",
		"sh pipe.sh":              "",
	} {
		var scripts []string
		for _, script := range home.ask(command).Scripts {
			scripts = append(scripts, script.Name+"="+script.Body)
		}
		if got := strings.Join(scripts, " | "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestTools(t *testing.T) {
	home := newScratch(t, layout{
		"node_modules/.bin/away":           "",
		"shop/node_modules/.bin/tsc":       "-> ../typescript/tsc",
		"shop/node_modules/.bin/gone":      "-> ../gone/gone",
		"shop/node_modules/typescript/tsc": "",
		"shop/web/node_modules/.bin/vite":  "",
	})
	for command, want := range map[string]string{
		"npx tsc":                       "tsc",
		"cd web && npx tsc && npx vite": "tsc vite",
		"npx vite; cd web && npx vite":  "",
		"npx away; npx gone":            "",
	} {
		if got := strings.Join(home.ask(command).Tools, " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
