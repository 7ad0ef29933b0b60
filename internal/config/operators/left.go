package operators

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/safefile"
)

const leftName = "former-operators"

// Left says when each person was last unpaired. It lets a daemon see a removal that was undone before it looked.
func (r Roster) Left() (map[int64]time.Time, error) {
	left := map[int64]time.Time{}
	data, err := safefile.ReadOptional(r.DataDir, leftName)
	if err != nil || len(data) == 0 {
		return left, err
	}
	if json.Unmarshal(data, &left) != nil || left == nil {
		return nil, fmt.Errorf("%s is damaged, so no grant can be kept; delete it", filepath.Join(r.DataDir, leftName))
	}
	return left, nil
}

func (r Roster) noteLeft(gone []int64) error {
	left, err := r.Left()
	if err != nil {
		return err
	}
	for _, id := range gone {
		left[id] = time.Now()
	}
	data, err := json.Marshal(left)
	if err != nil {
		return err
	}
	return safefile.WriteFile(r.DataDir, leftName, data)
}
