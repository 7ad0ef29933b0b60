package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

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

// Stays returns where operators were last said to be. A damaged file puts nobody anywhere, so cards come.
func (j *Journal) Stays() []Stay {
	stays, err := readStays(j.dataDir)
	j.warn(err)
	return stays
}

func readStays(dataDir string) ([]Stay, error) {
	data, err := safefile.ReadFile(dataDir, hereName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text := strings.TrimSpace(strings.Join(safefile.Lines(data), "\n"))
	if until, err := time.Parse(time.RFC3339, text); err == nil && !until.IsZero() { // as an earlier release wrote it
		return []Stay{{Until: until}}, nil
	}
	var stays []Stay
	err = json.Unmarshal([]byte(text), &stays, json.RejectUnknownMembers(true))
	eachHasSender := strings.Count(text, `"by"`) >= len(stays)
	if err != nil || !eachHasSender {
		return nil, fmt.Errorf("%s is damaged, so a start takes nobody to be at a terminal; send /away or /here to the bot", filepath.Join(dataDir, hereName))
	}
	return stays, nil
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
