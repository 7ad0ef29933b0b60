package config_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"approvalbot/internal/config"
	. "approvalbot/test/kit"
)

func load(t *testing.T, file string) (config.Settings, error) {
	for _, d := range config.Definitions {
		t.Setenv(string(d.Key), "")
	}
	t.Setenv("https_proxy", "")
	dir := TempDir(t)
	Write(config.FilePath(dir), file)
	return config.Load(dir, nil)
}

func TestFilesAsPeopleTypeThem(t *testing.T) {
	const clean = "TELEGRAM_BOT_TOKEN=1:abc\nALLOWED_USER_IDS=7,8\nAPPROVAL_TIMEOUT=90s\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, file := range []string{
		clean, utf16, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"), strings.ToLower(clean), clean + clean,
		"export TELEGRAM_BOT_TOKEN=\"1:abc\"\n  ALLOWED_USER_IDS = 7 8  # us\n\n# note\nAPPROVAL_TIMEOUT = '90'",
		"TELEGRAM_BOT_TOKEN = ' 1:abc '\nALLOWED_USER_IDS=[7, 8]\nAPPROVAL_TIMEOUT=1m 30S\nAPPROVAL_DELAY=",
		"TELEGRAM_BOT_TOKEN=1:abc\nALLOWED_USER_IDS=[\"7\",\"8\"]\nAPPROVAL_TIMEOUT=90\t",
	} {
		s, err := load(t, file)
		if err != nil {
			t.Errorf("%q: %v", file, err)
			continue
		}
		Equal(t, file, fmt.Sprint(s.Token(), s.Operators, s.Timeout, s.Warnings), "1:abc[7 8] 1m30s []")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"ALLOWED_USER_IDS=7,@alice":              `"@alice" is not a numeric user id`,
		`ALLOWED_USER_IDS="123 456 789"`:         "write 123456789 for one",
		"ALLOWED_USER_IDS=1,234,567,890":         "write 1234567890 for one",
		"ALLOWED_USER_IDS=-100123":               "TELEGRAM_CHAT_ID",
		"TELEGRAM_CHAT_ID=@team":                 `"@team" is a username`,
		"\nALOWED_USER_ID=7":                     "line 2: ALOWED_USER_ID is not a setting; did you mean ALLOWED_USER_IDS?",
		"APPROVAL_DELAY=1\nAPPROVAL_DELAY=2":     "line 2: APPROVAL_DELAY is set twice",
		"APPROVAL_TIMEOUT=25h":                   "at most 24h",
		"APPROVAL_SHOW_DIFFS=maybe":              "true or false",
		"TELEGRAM_BOT_TOKEN=\"1:SECRET":          "line 1: expected NAME=value",
		"1:SECRET":                               "line 1: expected NAME=value",
		"TELEGRAM_BOT_TOKEN=bot1:SECRET":         "malformed",
		"TELEGRAM_BOT_TOKEN=$SECRET":             "not expanded",
		"TELEGRAM_BOT_TOKEN_FILE=1:SECRET":       "absolute path",
		strings.Repeat("# a comment\n", 100_000): "larger than 1 MiB",
	} {
		_, err := load(t, file)
		Contains(t, fmt.Sprint(err), want)
		Lacks(t, fmt.Sprint(err), "SECRET")
	}
	Contains(t, Must(load(t, "BOT_TOKEN=1:abc")).Warnings[0], "BOT_TOKEN is not a setting")
}

func TestFlagsThenEnvironmentThenFile(t *testing.T) {
	dir := Must(load(t, "APPROVAL_DELAY=1\nAPPROVAL_TIMEOUT=1\nTELEGRAM_RATE=1\nTELEGRAM_BOT_TOKEN=1:SECRET")).DataDir
	t.Setenv("APPROVAL_DELAY", "2")
	t.Setenv("APPROVAL_TIMEOUT", "2")
	t.Setenv("TELEGRAM_BOT_TOKEN", "2:SECRET")
	s := Must(config.Load(dir, config.Values{config.Delay: "3"}))
	Equal(t, "settings", fmt.Sprint(s.Delay, s.Timeout, s.Rate, " ", s.Token()), "3s 2s 1 2:SECRET")
	Lacks(t, fmt.Sprintf("%+v", s), "SECRET")
}

func TestSampleAndManualHoldEverySetting(t *testing.T) {
	sample := Read(Root(), "config.example.env")
	for _, d := range config.Definitions {
		Contains(t, sample, "\n#"+string(d.Key)+"=")
		Contains(t, Read(Root(), "docs", "settings.md"), "`"+string(d.Key)+"`")
	}
	active := regexp.MustCompile(`(?m)^#([A-Z])`).ReplaceAllString(strings.Replace(sample, "#TELEGRAM_BOT_TOKEN_FILE", "# ", 1), "$1")
	Equal(t, "operators", len(Must(load(t, active)).Operators), 2)
}

func TestDoubtfulLinesOnlyWarn(t *testing.T) {
	for file, want := range map[string]string{
		"PATH=$PATH:/SECRET":                  "line 1: PATH is not a setting",
		`export EDITOR="${SECRET}"`:           "line 1: EDITOR is not a setting",
		"BOT_DATA_DIR=$HOME/SECRET":           "BOT_DATA_DIR is ignored here",
		"HTTPS_PROXY=http://a:$SECRET@b:3128": "not expanded",
		"HTTP_PROXY=http://a:SECRET@b:3128":   "did you mean HTTPS_PROXY?",
		"CODEX_ATTACH=maybe":                  "true or false",
	} {
		s := Must(load(t, file))
		Contains(t, fmt.Sprint(s.Warnings), want)
		Lacks(t, fmt.Sprint(s.Warnings), "SECRET")
	}
}

func TestTheEnvironmentsProxyIsKeptOnlyIfItIsInUse(t *testing.T) {
	dir := Must(load(t, "")).DataDir
	t.Setenv("HTTPS_PROXY", "proxy.example:3128")
	t.Setenv("no_proxy", "")
	for exempt, want := range map[string]string{"other.example": "http://proxy.example:3128", ".telegram.org": ""} {
		t.Setenv("NO_PROXY", exempt)
		s := Must(config.Load(dir, nil))
		Equal(t, exempt, s.Transient()[config.Proxy], want)
		Equal(t, exempt+": in use", s.Proxy != nil, want != "")
	}
}
