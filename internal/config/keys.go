package config

import (
	"errors"
	"fmt"
	"math"
	"net/url"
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
	CodexAttach  Key = "CODEX_ATTACH"
	Proxy        Key = "HTTPS_PROXY"
	Delay        Key = "APPROVAL_DELAY"
	KeepCopies   Key = "KEEP_COPIES"
	ShowDiffs    Key = "APPROVAL_SHOW_DIFFS"
)

// MaxTimeout is the longest that a request may wait.
const MaxTimeout = 24 * time.Hour

// Flag returns the name of the key's command-line flag.
func (k Key) Flag() string { return strings.ToLower(strings.ReplaceAll(string(k), "_", "-")) }

// IsSecret reports whether the key's value can hold a credential. Such a key has
// no flag and goes into no service's file, since other users can read both.
func (k Key) IsSecret() bool { return k == BotToken || k == Proxy }

// A Definition is one setting.
type Definition struct {
	Key  Key
	Help string
	set  func(s *Settings, value string) error
}

// Definitions lists every setting but the data directory.
var Definitions = []Definition{
	{
		Key:  BotToken,
		Help: "the bot's token",
		set:  setToken,
	},
	{
		Key:  BotTokenFile,
		Help: "a file that holds the bot's token",
		set:  setTokenFile,
	},
	{
		Key:  "ALLOWED_USER_IDS",
		Help: "the operators' numeric ids, in place of the paired ones",
		set:  setOperators,
	},
	{
		Key:  "TELEGRAM_CHAT_ID",
		Help: "one chat for all cards, in place of each operator's own",
		set:  setChat,
	},
	{
		Key:  "TELEGRAM_API_URL",
		Help: "a Bot API server other than Telegram's",
		set:  setAPIURL,
	},
	{
		Key:  Proxy,
		Help: "a proxy through which Telegram is reached",
		set:  setProxy,
	},
	{
		Key:  "TELEGRAM_RATE",
		Help: "sends and edits a second in each chat (default 1)",
		set:  setRate,
	},
	{
		Key:  "APPROVAL_TIMEOUT",
		Help: "how long a request waits (default 1h)",
		set:  func(s *Settings, v string) error { return setDuration(&s.Timeout, v, time.Millisecond, MaxTimeout) },
	},
	{
		Key:  Delay,
		Help: "how long a card is held while a terminal prompt is live (default 0s)",
		set:  func(s *Settings, v string) error { return setDuration(&s.Delay, v, 0, MaxTimeout) },
	},
	{
		Key:  ShowDiffs,
		Help: "send file bodies to Telegram: true offers Show diff, always puts the diff on the card (default false)",
		set:  setShowDiffs,
	},
	{
		Key:  "APPROVAL_SHOW_TASKS",
		Help: "show the commands behind npm run or make (default true)",
		set:  setShowTasks,
	},
	{
		Key:  "APPROVAL_SHOW_REASON",
		Help: "show the model's own reason, as its unverified claim (default false)",
		set:  func(s *Settings, v string) error { return setBool(&s.ShowReason, v) },
	},
	{
		Key:  "APPROVAL_EDITS",
		Help: "let the reply run: COMMAND replace an agent's command (default false)",
		set:  func(s *Settings, v string) error { return setBool(&s.Edits, v) },
	},
	{
		Key:  "APPROVAL_NOTICES",
		Help: "say when an agent finishes, fails or waits (default true)",
		set:  func(s *Settings, v string) error { return setBool(&s.Notices, v) },
	},
	{
		Key:  "APPROVAL_NOTICE_MESSAGE",
		Help: "put the agent's last message in notices (default false)",
		set:  func(s *Settings, v string) error { return setBool(&s.QuoteLast, v) },
	},
	{
		Key:  KeepCopies,
		Help: "how long a copy of what a command would destroy is kept, or off; hooks read it from config.env or their own environment (default 7d)",
		set:  setKeepCopies,
	},
	{
		Key:  "AUDIT_RETENTION",
		Help: "delete ledger segments older than this, such as 90d or 6 months (default never)",
		set:  setRetention,
	},
	{
		Key:  "AUDIT_SEGMENT_BYTES",
		Help: "rotate the ledger at this size (default 16777216)",
		set:  setSegmentSize,
	},
	{
		Key:  CodexHome,
		Help: "where Codex's shared daemon is looked for (default ~/.codex)",
		set:  setCodexHome,
	},
	{
		Key:  CodexAttach,
		Help: "take requests from Codex's shared daemon (default true)",
		set:  func(s *Settings, v string) error { return setBool(&s.CodexAttach, v) },
	},
}

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// madeOf reports whether text has one or more characters, all of them from set.
func madeOf(text, set string) bool { return text != "" && strings.Trim(text, set) == "" }

func setOperators(s *Settings, v string) (err error) {
	s.Operators, err = operators.Parse(v)
	return err
}

func setChat(s *Settings, v string) (err error) {
	s.Chat, err = strconv.ParseInt(v, 10, 64)
	if err == nil && s.Chat != 0 {
		return nil
	}
	if strings.HasPrefix(v, "@") && len(v) <= 33 {
		return fmt.Errorf("%q is a username; give the chat's numeric id, such as -1001234567890", v)
	}
	return errors.New("expected one numeric chat id, such as -1001234567890")
}

func setAPIURL(s *Settings, v string) error {
	if !isBaseURL(v) {
		return errors.New("expected a URL such as http://127.0.0.1:8081")
	}
	s.APIURL = strings.TrimRight(v, "/")
	return nil
}

// isBaseURL reports whether text is a web address to which a path can be added.
func isBaseURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil {
		return false
	}
	web := u.Scheme == "http" || u.Scheme == "https"
	endsInPath := u.RawQuery == "" && u.Fragment == ""
	return web && u.Host != "" && endsInPath
}

func setRate(s *Settings, v string) (err error) {
	s.Rate, err = strconv.ParseFloat(v, 64)
	usable := s.Rate >= 0.001 && !math.IsInf(s.Rate, 0) // NaN is not
	if err != nil || !usable {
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

func setShowDiffs(s *Settings, v string) error {
	s.DiffOnCard = strings.EqualFold(v, "always")
	s.ShowDiffs = s.DiffOnCard
	if !s.DiffOnCard && setBool(&s.ShowDiffs, v) != nil {
		return errors.New("expected true or false, or always")
	}
	return nil
}

// setShowTasks takes a value that it cannot read for false, since whoever wrote it did not want the default.
func setShowTasks(s *Settings, v string) error {
	s.ShowTasks = false
	return setBool(&s.ShowTasks, v)
}

// ParseDuration reads 90, 90s, 1h 30m or 7d. A bare number is seconds.
func ParseDuration(v string) (time.Duration, error) {
	v = strings.ToLower(strings.Join(strings.Fields(v), ""))
	if days, ok := strings.CutSuffix(v, "d"); ok {
		if n, err := strconv.ParseFloat(days, 64); err == nil && n >= 0 && n <= 100_000 {
			return time.Duration(n * float64(24*time.Hour)), nil
		}
	}
	if madeOf(v, digits+".") {
		v += "s"
	}
	d, err := time.ParseDuration(v)
	if err != nil || d < 0 {
		return 0, errors.New("expected a duration such as 90, 90s, 15m, 1h or 7d")
	}
	return d, nil
}

func setDuration(target *time.Duration, v string, least, most time.Duration) (err error) {
	*target, err = ParseDuration(v)
	outOfRange := *target < least || *target > most
	if err == nil && outOfRange {
		return fmt.Errorf("%v is out of range; give a duration above zero and at most 24h", *target)
	}
	return err
}

func setSegmentSize(s *Settings, v string) (err error) {
	s.SegmentSize, err = strconv.ParseInt(v, 10, 64)
	if err != nil || s.SegmentSize < 4096 {
		return errors.New("expected a number of bytes, 4096 or more")
	}
	return nil
}

// defaultCodexHome is empty without a home, since there is then no Codex to find.
func defaultCodexHome() string {
	path, _ := expandHome("~/.codex")
	return path
}

func setCodexHome(s *Settings, v string) (err error) {
	s.CodexHome, err = absolute(v)
	if err != nil {
		return warning("Codex is not looked for: " + err.Error())
	}
	return nil
}

// strictKeys are the settings whose faults stop the daemon. The list must not
// grow: a release that lacks a setting runs with any line that names it, so a
// fault in a later setting is only a warning.
var strictKeys = []Key{
	BotToken, BotTokenFile, "ALLOWED_USER_IDS", "TELEGRAM_CHAT_ID", "TELEGRAM_API_URL", "TELEGRAM_RATE",
	"APPROVAL_TIMEOUT", Delay, ShowDiffs, "APPROVAL_NOTICES", "APPROVAL_NOTICE_MESSAGE",
	"AUDIT_RETENTION", "AUDIT_SEGMENT_BYTES", CodexHome,
}
