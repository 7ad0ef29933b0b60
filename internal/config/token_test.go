package config_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
)

func tokenFileLine(t *testing.T, content string) string {
	return "TELEGRAM_BOT_TOKEN_FILE=" + Write(filepath.Join(TempDir(t), "token"), content)
}

func TestTokenFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{"1:abc", "\uFEFF1:abc\r\n\r\n", " \"1:abc\"\n"} {
		Equal(t, content, Must(load(t, tokenFileLine(t, content))).Token(), "1:abc")
	}
}

func TestWrongTokenFilesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"\n":                           "is empty",
		"TOKEN=1:SECRET":               "leave only the token",
		strings.Repeat("SECRET", 1000): "4 KiB or more",
	} {
		_, err := load(t, tokenFileLine(t, content))
		Contains(t, fmt.Sprint(err), want)
		Lacks(t, fmt.Sprint(err), "SECRET")
	}
}
