package config_test

import (
	"fmt"
	"os"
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

func TestATokenThatOthersCanReadIsRefused(t *testing.T) {
	for _, c := range []struct {
		place        string
		folder, file os.FileMode
		works        bool
	}{
		{"plain", 0o755, 0o400, true},
		{"plain", 0o700, 0o644, false},
		{"plain", 0o755, 0o640, false},
		{"plain", 0o755, 0o602, false},
		{"systemd", 0o750, 0o440, true},
		{"systemd", 0o700, 0o444, true},
		{"systemd", 0o755, 0o444, false},
		{"kubernetes", 0o755, 0o644, true},
		{"kubernetes", 0o755, 0o666, false},
	} {
		top := TempDir(t)
		file := Write(filepath.Join(top, c.place, "token"), "1:abc")
		Check(os.Chmod(file, c.file))
		Check(os.Chmod(filepath.Dir(file), c.folder))
		t.Setenv("CREDENTIALS_DIRECTORY", filepath.Join(top, "systemd"))
		Check(os.Symlink("kubernetes", filepath.Join(top, "..data")))
		Check(os.Symlink(file, filepath.Join(top, "token")))
		s, err := load(t, "TELEGRAM_BOT_TOKEN_FILE="+filepath.Join(top, "token"))
		Equal(t, fmt.Sprint(c, " gives a token"), s.Token != nil, c.works)
		Equal(t, fmt.Sprint(c, " asks for chmod"), strings.Contains(fmt.Sprint(err), "chmod 600"), !c.works)
	}
}
