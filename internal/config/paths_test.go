package config_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/config"
	. "approvalbot/test/kit"
)

func TestNoPathLeadsIntoTheWorkingDirectoryForWantOfAHome(t *testing.T) {
	t.Setenv("BOT_DATA_DIR", "")
	t.Setenv("XDG_STATE_HOME", "")
	for home, want := range map[string]string{"": "HOME is not set", ".": "HOME is a relative path"} {
		t.Setenv("HOME", home)
		for _, flag := range []string{"", "~", "~/data"} {
			_, err := config.DataDir(flag)
			Contains(t, fmt.Sprint(err), want)
		}
		Equal(t, "the default CODEX_HOME", Must(load(t, "")).CodexHome, "")

		s := Must(load(t, "CODEX_HOME=~/.codex"))
		Equal(t, "a CODEX_HOME with a ~", s.CodexHome, "")
		Contains(t, fmt.Sprint(s.Warnings), want)

		_, err := load(t, "TELEGRAM_BOT_TOKEN_FILE=~/token")
		Contains(t, fmt.Sprint(err), want)
	}
}
