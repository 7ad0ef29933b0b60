// Package config reads flags, then the environment, then config.env in the
// data directory. It never reads the working directory, which an agent can
// write, and no error of its own holds the token.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"strings"
	"time"
)

// Settings are the daemon's settings, checked.
type Settings struct {
	DataDir     string
	Token       Token
	Operators   []int64
	Chat        int64
	APIURL      string
	Proxy       *url.URL // nil for none; it can hold a password, so show only its Host
	Rate        float64
	Timeout     time.Duration
	Delay       time.Duration
	ShowDiffs   bool
	DiffOnCard  bool
	ShowTasks   bool
	Edits       bool
	ShowReason  bool
	Notices     bool
	QuoteLast   bool
	KeepCopies  time.Duration // zero for off
	Retention   time.Duration
	SegmentSize int64
	CodexHome   string
	CodexAttach bool

	Warnings []string // about ignored lines, doubtful values, and settings that defeat each other
	// Transient returns what flags and the environment gave. That can hold the token, so it too is a closure.
	Transient func() Values
}

// A Token is a bot token. It lives in a closure, where no formatter can print it.
type Token func() string

// ErrNoToken means that no token is set.
var ErrNoToken = errors.New("there is no bot token; run approvalbot setup, or set TELEGRAM_BOT_TOKEN to the token from @BotFather")

// Values holds settings as text.
type Values map[Key]string

// Defaults returns the settings of an empty environment.
func Defaults(dataDir string) Settings {
	return Settings{
		DataDir:     dataDir,
		APIURL:      "https://api.telegram.org",
		Rate:        1,
		Timeout:     time.Hour,
		ShowTasks:   true,
		Notices:     true,
		KeepCopies:  DefaultKeepCopies,
		CodexHome:   defaultCodexHome(),
		CodexAttach: true,
	}
}

// Load reads the settings of a data directory. The token may be absent. After
// an error, the settings hold as much as could be read.
func Load(dataDir string, flags Values) (Settings, error) {
	s := Defaults(dataDir)
	file, warnings, err := readFile(dataDir)
	s.Warnings = warnings
	transient := Values{}
	s.Transient = func() Values { return maps.Clone(transient) }
	sources := sourcesOf(dataDir, flags, file)
	if err := keepFirstToken(sources); err != nil {
		return s, err
	}
	for _, d := range Definitions {
		value, from := firstValue(sources, d.Key)
		if value == "" {
			continue
		}
		err = errors.Join(err, s.apply(d, value, from))
		if from.transient {
			transient[d.Key] = value
		}
	}
	s.settleTransientProxy(transient)
	if transient[CodexHome] != "" {
		transient[CodexHome] = s.CodexHome // absolute
	}
	if err == nil && s.Delay >= s.Timeout {
		s.Warnings = append(s.Warnings, "a request can time out before its card is sent; make APPROVAL_DELAY shorter than APPROVAL_TIMEOUT")
	}
	return s, err
}

// apply gives one setting its value. A fault that need not stop the daemon becomes a warning.
func (s *Settings) apply(d Definition, value string, from source) error {
	err := d.set(s, value)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s in %s: %w", d.Key, from.where, err)
	if d.Key.stopsDaemon(err) {
		return err
	}
	s.Warnings = append(s.Warnings, err.Error())
	return nil
}

// A source is one place that settings come from.
type source struct {
	values    Values
	where     string // for errors
	transient bool   // it lasts only as long as this process
}

// sourcesOf returns the places that settings come from. An earlier one wins.
func sourcesOf(dataDir string, flags, file Values) []source {
	environment := Values{}
	for _, d := range Definitions {
		environment[d.Key] = os.Getenv(string(d.Key))
	}
	environment[Proxy] = cmp.Or(environment[Proxy], os.Getenv("https_proxy"))
	return []source{
		{values: flags, where: "a flag", transient: true},
		{values: environment, where: "the environment", transient: true},
		{values: file, where: FilePath(dataDir)},
	}
}

func firstValue(sources []source, key Key) (string, source) {
	for _, from := range sources {
		if value := strings.TrimSpace(from.values[key]); value != "" {
			return value, from
		}
	}
	return "", source{}
}

// keepFirstToken treats the two ways to give a token as one setting: the first source with either wins.
func keepFirstToken(sources []source) error {
	found := false
	for _, from := range sources {
		if found {
			delete(from.values, BotToken)
			delete(from.values, BotTokenFile)
			continue
		}
		hasToken := from.values[BotToken] != ""
		hasFile := from.values[BotTokenFile] != ""
		if hasToken && hasFile {
			return fmt.Errorf("%s sets both %s and %s; keep one", from.where, BotToken, BotTokenFile)
		}
		found = hasToken || hasFile
	}
	return nil
}
