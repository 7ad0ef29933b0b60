package survey

import (
	"slices"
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
		"./a.sh":                     "a.sh=2",
		"sudo bash -e a.sh":          "a.sh=2",
		"sh a.sh; . ./a.sh":          "a.sh=2",
		"~/shop/a.sh":                "a.sh=2",
		"cd web && ./a.sh":           "web/a.sh=3",
		"./run":                      "run=#!/usr/bin/env -S bash -e",
		"./outer.sh":                 "outer.sh=./a.sh; ./outer.sh | a.sh=2",
		"source .env":                ".env off-limits",
		"'~/shop/a.sh'":              "~/shop/a.sh undetermined",
		"cd $x && ./a.sh":            "./a.sh undetermined",
		"cd gone; ../a.sh":           "../a.sh undetermined",
		"ssh host ./a.sh":            "./a.sh elsewhere",
		"cat a.sh":                   "",
		"./tool.py; ./binary":        "",
		"./out.sh":                   "~/away.sh off-limits",
		"sh pipe.sh":                 "pipe.sh unreadable",
		"./gone":                     "./gone absent",
		"installed.sh":               "installed.sh off-limits",
		"chmod +x a.sh; ./a.sh":      "a.sh=2",
		"cp -r web dist; ./a.sh":     "a.sh=2",
		"cp web/a.sh .; ./a.sh":      "a.sh=2 may change",
		"git pull && ./a.sh":         "a.sh=2 may change",
		"ls >> a.sh; ./a.sh":         "a.sh=2 may change",
		"sed -i s/a/b/ *.sh; ./a.sh": "a.sh=2 may change",
	} {
		var scripts []string
		for _, run := range home.ask(command).Runs {
			for _, script := range run.Scripts {
				words := home.short(script.Name) + " " + string(script.Body.Why())
				if body, known := script.Body.Get(); known {
					words = script.Name + "=" + body
				}
				if script.Changeable {
					words += " may change"
				}
				scripts = append(scripts, words)
			}
		}
		scripts = slices.Compact(scripts)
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
