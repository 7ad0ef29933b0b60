package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/safefile"
)

// stopsName is a file that exists while a host is stopped. It holds the Stops in JSON.
const stopsName = "stopped-hosts"

// Stops says which hosts operators have stopped.
type Stops struct {
	Hosts  []string `json:"hosts,omitempty"`
	All    bool     `json:"all,omitzero"`     // those that come later too
	Except []string `json:"except,omitempty"` // from All
}

// Has reports whether a host is stopped.
func (s Stops) Has(host string) bool {
	return slices.Contains(s.Hosts, host) || s.All && !slices.Contains(s.Except, host)
}

// IsZero reports whether no host is stopped.
func (s Stops) IsZero() bool { return !s.All && len(s.Hosts) == 0 }

// With returns s with one host stopped, or not.
func (s Stops) With(host string, stopped bool) Stops {
	isHost := func(other string) bool { return other == host }
	s.Hosts = slices.DeleteFunc(slices.Clone(s.Hosts), isHost)
	s.Except = slices.DeleteFunc(slices.Clone(s.Except), isHost)
	switch {
	case stopped && !s.All:
		s.Hosts = append(s.Hosts, host)
	case !stopped && s.All:
		s.Except = append(s.Except, host)
	}
	return s
}

func (s Stops) String() string {
	switch {
	case !s.All:
		return strings.Join(s.Hosts, ", ")
	case len(s.Except) > 0:
		return "every host but " + strings.Join(s.Except, ", ")
	}
	return "every host"
}

// Stops returns what was last stored. A file that is damaged or cannot be read stops every host.
func (j *Journal) Stops() (s Stops) {
	data, err := safefile.ReadFile(j.dataDir, stopsName)
	if errors.Is(err, fs.ErrNotExist) {
		return Stops{}
	}
	if err != nil || json.Unmarshal(data, &s, json.RejectUnknownMembers(true)) != nil || s.IsZero() {
		j.warn(fmt.Errorf("%s is damaged or unsafe, so every host is stopped; send /go to the bot", filepath.Join(j.dataDir, stopsName)))
		return Stops{All: true}
	}
	return s
}

// SetStops stores which hosts are stopped.
func (j *Journal) SetStops(s Stops) error {
	if s.IsZero() {
		return os.RemoveAll(filepath.Join(j.dataDir, stopsName))
	}
	text, _ := json.Marshal(s) // hosts' names always encode
	return safefile.WriteFile(j.dataDir, stopsName, text)
}
