package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/safefile"
)

const (
	maxTokenFile = 4096
	// openPatience is how long a pipe may take to get its writer. The writer
	// itself may take any time, since it may be asking for a passphrase.
	openPatience = 2 * time.Second
)

// ParseToken checks the form of a token. The Bot API library would echo a
// malformed one in its errors.
func ParseToken(text string) (Token, error) {
	text = strings.Trim(strings.TrimSpace(text), `"'`)
	id, secret, _ := strings.Cut(text, ":")
	if !madeOf(id, digits) || !madeOf(secret, letters+digits+"_-") || len(text) > 256 {
		return nil, errors.New("the token is malformed; copy all of it from @BotFather: digits, a colon, then letters and digits")
	}
	return func() string { return text }, nil
}

func setToken(s *Settings, v string) (err error) {
	s.Token, err = ParseToken(v)
	return err
}

func setTokenFile(s *Settings, v string) error {
	path, err := expandHome(v)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(path) {
		return errors.New("give the absolute path of a file that holds the token")
	}
	data, err := readTokenFile(path)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("the file cannot be read (%w); check the path and its permissions", failure.Err)
	}
	if err != nil {
		return err
	}
	text := strings.TrimSpace(strings.Join(safefile.Lines(data), "\n"))
	s.Token, err = ParseToken(text)
	switch {
	case err == nil:
		return nil
	case len(data) == maxTokenFile:
		return errors.New("the file holds 4 KiB or more, far more than a token; check that it is the right file")
	case text == "":
		return errors.New("the file is empty; put the token from @BotFather in it")
	case strings.ContainsAny(text, "=\n"):
		return errors.New("the file holds a name or several lines; leave only the token in it")
	}
	return err
}

// readTokenFile takes a pipe too, so that a password manager can supply the token.
func readTokenFile(path string) ([]byte, error) {
	var f *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		f, err = os.Open(path)
		opened <- err
	}()
	select {
	case err := <-opened:
		if err != nil {
			return nil, err
		}
	case <-time.After(openPatience):
		return nil, errors.New("the file does not open, like a pipe that nothing writes to; name a regular file, or start the writer first")
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	openToOthers := info.Mode().IsRegular() && info.Mode()&0o066 != 0
	if openToOthers && !isMountedSecret(path, info.Mode()) {
		return nil, fmt.Errorf("other users can read or change the file, which has mode %04o; run %s, and revoke the token if any of them may have read it",
			info.Mode().Perm(), shellquote.Join("chmod", "600", path))
	}
	return io.ReadAll(io.LimitReader(f, maxTokenFile))
}

// isMountedSecret reports whether a service manager or a container runtime has put
// the file there for us. Its mode then says too much: an ACL or the container keeps others out.
func isMountedSecret(path string, mode os.FileMode) bool {
	path = resolve(path)
	folder := filepath.Dir(path)
	isUnder := func(top string) bool { return filepath.IsAbs(top) && strings.HasPrefix(path, resolve(top)+"/") }
	switch {
	case mode&0o022 != 0:
		return false
	case isUnder(os.Getenv("CREDENTIALS_DIRECTORY")), isUnder("/run/credentials"): // systemd
		info, err := os.Stat(folder)
		return mode&0o004 == 0 || err == nil && info.Mode()&0o001 == 0
	}
	isKubernetesVolume := folder == resolve(filepath.Join(folder, "..", "..data"))
	return isKubernetesVolume || isUnder("/run/secrets")
}
