package config_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/config"
	. "approvalbot/test/kit"
)

func TestStoreKeepsOtherLines(t *testing.T) {
	const before = "# mine\ncodex_home=/old\n"
	for value, want := range map[string]string{
		"/old":  before,
		"/new":  "# mine\nCODEX_HOME=/new\n",
		"/a $b": "# mine\nCODEX_HOME='/a $b'\n",
		"":      "# mine\n",
	} {
		dir := TempDir(t)
		Write(config.FilePath(dir), before)
		changed := Must(config.Store(dir, config.Values{config.CodexHome: value}))
		Equal(t, "changed by "+value, changed, want != before)
		Equal(t, "file", Read(config.FilePath(dir)), want)
	}
	_, err := config.Store(TempDir(t), config.Values{config.CodexHome: "/a\nALLOWED_USER_IDS=1"})
	Contains(t, fmt.Sprint(err), "cannot be stored")
}

func TestTheTwoTokenSettingsAreOne(t *testing.T) {
	s, err := load(t, "TELEGRAM_BOT_TOKEN=1:abc\nTELEGRAM_BOT_TOKEN_FILE=/absent")
	Contains(t, fmt.Sprint(err), "sets both")
	s = Must(config.Load(s.DataDir, config.Values{config.BotToken: "2:def"}))
	Equal(t, "token", s.Token(), "2:def")
	Equal(t, "transient", len(s.Transient()), 1)
}
