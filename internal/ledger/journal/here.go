package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"approvalbot/internal/safefile"
)

// hereName is a file that exists while the operator is at the terminal. It holds the time when that ends, or nothing.
const hereName = "here"

// A Presence says where the operator is.
type Presence struct {
	Here  bool      // at the terminal
	Until time.Time // zero if that does not end by itself
}

// Presence returns where the operator was last said to be.
func (j *Journal) Presence() Presence {
	text, err := safefile.ReadFile(j.dataDir, hereName)
	if !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
	until, _ := time.Parse(time.RFC3339, strings.TrimSpace(string(text))) // anything else sets no end
	return Presence{Here: err == nil, Until: until}
}

// SetPresence stores where the operator is.
func (j *Journal) SetPresence(p Presence) {
	if p.Here {
		var text []byte
		if !p.Until.IsZero() {
			text = p.Until.UTC().AppendFormat(nil, time.RFC3339Nano)
		}
		j.warn(safefile.WriteFile(j.dataDir, hereName, text))
		return
	}
	if err := os.Remove(filepath.Join(j.dataDir, hereName)); !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
}
