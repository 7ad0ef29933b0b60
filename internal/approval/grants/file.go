package grants

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/render"
	"approvalbot/internal/safefile"
)

const (
	fileName = "kept-grants"
	sealName = "audit.grants"
)

// A file stores the kept grants of one data directory.
type file struct {
	dataDir string
	key     fingerprint.Key
}

// A line is a kept grant as it is stored.
type line struct {
	ID         string            `json:"id"`
	Host       string            `json:"host"`
	Remote     bool              `json:"remote"`
	Repository fingerprint.Keyed `json:"repository"`
	Families   []reach.Family    `json:"families"`
	Giver      int64             `json:"giver"`
	YesRef     string            `json:"yes_ref"`
	Until      time.Time         `json:"until"`
}

func (f file) seal(lines []byte) []byte {
	return fmt.Appendf(nil, "%s 1 %s", fileName, f.key.Sum("kept grants 1", lines))
}

func (f file) read() ([]*Grant, error) {
	lines, err := safefile.ReadFile(f.dataDir, fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("no grant is kept: %w", err)
	}
	damaged := fmt.Errorf("%s is damaged or outdated, so no grant is kept; keep a grant anew, or delete the file and restart the daemon", filepath.Join(f.dataDir, fileName))
	seal, _ := safefile.ReadFile(f.dataDir, sealName) // one that cannot be read fits no file
	if !fingerprint.SameToken(string(seal), string(f.seal(lines))) {
		return nil, damaged
	}
	var kept []*Grant
	for text := range bytes.Lines(lines) {
		var l line
		if json.Unmarshal(text, &l) != nil {
			return nil, damaged
		}
		kept = append(kept, &Grant{
			ID: l.ID, Scope: Kept, Giver: l.Giver, YesRef: l.YesRef, Until: l.Until,
			For:     Need{Repository: l.Repository, Reach: reach.Reach{Families: l.Families}},
			Subject: routing.Subject{Host: l.Host},
			Remote:  l.Remote,
			Where:   render.Say("A repository on " + l.Host),
		})
	}
	return kept, nil
}

// write stores those of a list, newest first, that are kept.
func (f file) write(list []Grant) error {
	var lines []byte
	for _, g := range slices.Backward(list) {
		if g.Scope != Kept {
			continue
		}
		text, err := json.Marshal(line{
			ID: g.ID, Host: g.Subject.Host, Remote: g.Remote, Repository: g.For.Repository,
			Families: g.For.Reach.Families, Giver: g.Giver, YesRef: g.YesRef, Until: g.Until.UTC(),
		})
		if err != nil {
			return err
		}
		lines = fmt.Appendf(lines, "%s\n", text)
	}
	if len(lines) > safefile.MaxSmall {
		return errors.New("too many grants are kept; revoke some with /grants")
	}
	// The seal is written first, so that a crash between the two brings back no grant that has ended.
	if err := cmp.Or(safefile.WriteFile(f.dataDir, sealName, f.seal(lines)), safefile.WriteFile(f.dataDir, fileName, lines)); err != nil {
		return fmt.Errorf("the file of kept grants cannot be written: %w", err)
	}
	return nil
}
