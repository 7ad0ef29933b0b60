package journal

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"approvalbot/internal/safefile"
)

// hereName is a file that exists while an operator is at a terminal. It lists the stays in JSON.
const hereName = "here"

// A Stay is an operator's time at a terminal.
type Stay struct {
	By    int64     `json:"by"`             // zero if the file does not say
	Host  string    `json:"host,omitempty"` // empty for every host
	Until time.Time `json:"until,omitzero"` // zero if it does not end by itself
}

// Stays returns where operators were last said to be. A file that holds no list, as
// earlier releases wrote it, is one stay for every host, until the time that it may hold.
func (j *Journal) Stays() []Stay {
	text, err := safefile.ReadFile(j.dataDir, hereName)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			j.warn(err)
		}
		return nil
	}
	var stays []Stay
	if json.Unmarshal(text, &stays) == nil {
		return stays
	}
	until, _ := time.Parse(time.RFC3339, strings.TrimSpace(string(text))) // anything else sets no end
	return []Stay{{Until: until}}
}

// SetStays stores where operators are.
func (j *Journal) SetStays(stays []Stay) {
	if len(stays) > 0 {
		text, _ := json.Marshal(stays) // a Stay always encodes
		j.warn(safefile.WriteFile(j.dataDir, hereName, text))
		return
	}
	if err := os.Remove(filepath.Join(j.dataDir, hereName)); !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
}
