package config

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"approvalbot/internal/config/operators"
)

// A Key names a setting in the environment and in config.env.
type Key string

// The keys that other packages name.
const (
	BotToken     Key = "TELEGRAM_BOT_TOKEN"
	BotTokenFile Key = "TELEGRAM_BOT_TOKEN_FILE"
	CodexHome    Key = "CODEX_HOME"
	Delay        Key = "APPROVAL_DELAY"
	ShowDiffs    Key = "APPROVAL_SHOW_DIFFS"
)

// MaxTimeout is the longest that a request may wait.
const MaxTimeout = 24 * time.Hour

// Flag returns the name of the key's command-line flag.
func (k Key) Flag() string { return strings.ToLower(strings.ReplaceAll(string(k), "_", "-")) }

// A Definition is one setting.
type Definition struct {
	Key  Key
	Help string
	set  func(s *Settings, value string) error
}

// Definitions lists every setting but the data directory.
var Definitions = []Definition{
	{BotToken, "the bot's token", func(s *Settings, v string) (err error) { s.Token, err = ParseToken(v); return }},
	{BotTokenFile, "a file that holds the bot's token", setTokenFile},
	{"ALLOWED_USER_IDS", "the operators' numeric ids, in place of the paired ones", func(s *Settings, v string) (err error) { s.Operators, err = operators.Parse(v); return }},
	{"TELEGRAM_CHAT_ID", "one chat for all cards, in place of each operator's own", setChat},
	{"TELEGRAM_API_URL", "a Bot API server other than Telegram's", setAPIURL},
	{"TELEGRAM_RATE", "messages a second in each chat (default 1)", setRate},
	{"APPROVAL_TIMEOUT", "how long a request waits (default 1h)", func(s *Settings, v string) error { return setDuration(&s.Timeout, v, time.Millisecond, MaxTimeout) }},
	{Delay, "how long a card is held while a terminal prompt is live (default 0s)", func(s *Settings, v string) error { return setDuration(&s.Delay, v, 0, MaxTimeout) }},
	{ShowDiffs, "offer Show diff, which sends file bodies to Telegram (default false)", func(s *Settings, v string) error { return setBool(&s.ShowDiffs, v) }},
	{"APPROVAL_NOTICES", "say when an agent finishes, fails or waits (default true)", func(s *Settings, v string) error { return setBool(&s.Notices, v) }},
	{"APPROVAL_NOTICE_MESSAGE", "put the agent's last message in notices (default false)", func(s *Settings, v string) error { return setBool(&s.QuoteLast, v) }},
	{"AUDIT_RETENTION", "delete ledger segments older than this, such as 90d (default never)", setRetention},
	{"AUDIT_SEGMENT_BYTES", "rotate the ledger at this size (default 16777216)", setSegmentSize},
	{CodexHome, "where Codex's shared daemon is looked for (default ~/.codex)", func(s *Settings, v string) (err error) { s.CodexHome, err = filepath.Abs(expandHome(v)); return }},
}

// ParseToken checks the form of a token. The Bot API library would echo a
// malformed one in its errors.
func ParseToken(text string) (Token, error) {
	text = strings.TrimSpace(text)
	id, secret, _ := strings.Cut(text, ":")
	if id == "" || strings.Trim(id, "0123456789") != "" || secret == "" || len(text) > 256 ||
		strings.Trim(secret, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
		return nil, errors.New("the token is malformed; copy all of it from @BotFather: digits, a colon, then letters and digits")
	}
	return func() string { return text }, nil
}

func setTokenFile(s *Settings, path string) error {
	if path = expandHome(path); !filepath.IsAbs(path) {
		return errors.New("give the absolute path of a file that holds the token")
	}
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("the file cannot be read (%w); check the path and its permissions", errors.Unwrap(err))
	}
	defer func() { _ = f.Close() }()
	text, err := decode(io.LimitReader(f, 4096))
	if err == nil {
		s.Token, err = ParseToken(text)
	}
	return err
}

func setChat(s *Settings, v string) (err error) {
	if s.Chat, err = strconv.ParseInt(v, 10, 64); err == nil && s.Chat != 0 {
		return nil
	}
	if strings.HasPrefix(v, "@") && len(v) <= 33 {
		return fmt.Errorf("%q is a username; give the chat's numeric id, such as -1001234567890", v)
	}
	return errors.New("expected one numeric chat id, such as -1001234567890")
}

func setAPIURL(s *Settings, v string) error {
	if u, err := url.Parse(v); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery != "" || u.Fragment != "" {
		return errors.New("expected a URL such as http://127.0.0.1:8081")
	}
	s.APIURL = strings.TrimRight(v, "/")
	return nil
}

func setRate(s *Settings, v string) (err error) {
	if s.Rate, err = strconv.ParseFloat(v, 64); err != nil || !(s.Rate >= 0.001) || math.IsInf(s.Rate, 0) {
		return errors.New("expected a positive number of messages a second, such as 1 or 0.5")
	}
	return nil
}

func setBool(target *bool, v string) error {
	switch strings.ToLower(v) {
	case "true", "yes", "on", "1":
		*target = true
	case "false", "no", "off", "0":
		*target = false
	default:
		return errors.New("expected true or false")
	}
	return nil
}

// ParseDuration reads 90, 90s, 1h 30m or 7d. A bare number is seconds.
func ParseDuration(v string) (time.Duration, error) {
	v = strings.ToLower(strings.Join(strings.Fields(v), ""))
	if days, ok := strings.CutSuffix(v, "d"); ok {
		if n, err := strconv.ParseFloat(days, 64); err == nil && n >= 0 && n <= 100_000 {
			return time.Duration(n * float64(24*time.Hour)), nil
		}
	}
	if strings.Trim(v, "0123456789.") == "" {
		v += "s"
	}
	d, err := time.ParseDuration(v)
	if err != nil || d < 0 {
		return 0, errors.New("expected a duration such as 90, 90s, 15m, 1h or 7d")
	}
	return d, nil
}

func setDuration(target *time.Duration, v string, least, most time.Duration) (err error) {
	if *target, err = ParseDuration(v); err == nil && (*target < least || *target > most) {
		return fmt.Errorf("%v is out of range; give a duration above zero and at most 24h", *target)
	}
	return err
}

// setRetention takes no bare number: someone who means 90 days must not get 90 seconds.
func setRetention(s *Settings, v string) (err error) {
	if s.Retention, err = ParseDuration(v); err != nil || s.Retention != 0 && strings.Trim(v, "0123456789. ") == "" {
		return errors.New("expected a duration with its unit, such as 90d")
	}
	return nil
}

func setSegmentSize(s *Settings, v string) (err error) {
	if s.SegmentSize, err = strconv.ParseInt(v, 10, 64); err != nil || s.SegmentSize < 4096 {
		return errors.New("expected a number of bytes, 4096 or more")
	}
	return nil
}
