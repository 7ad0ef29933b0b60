package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"approvalbot/internal/safefile"
)

const hereName = "here"

// Here reports whether the operator was last said to be at the terminal.
func (j *Journal) Here() bool {
	_, err := safefile.ReadFile(j.dataDir, hereName)
	if !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
	return err == nil
}

// SetHere stores where the operator is.
func (j *Journal) SetHere(here bool) {
	if here {
		j.warn(safefile.WriteFile(j.dataDir, hereName, nil))
		return
	}
	if err := os.Remove(filepath.Join(j.dataDir, hereName)); !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
}
