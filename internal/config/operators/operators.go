// Package operators says who may answer. An empty list admits nobody.
package operators

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"approvalbot/internal/safefile"
)

const fileName = "operators"

// Nobody says that there is no operator, and what to do.
const Nobody = "nobody is paired; run approvalbot setup, or set ALLOWED_USER_IDS"

// A Roster is the operators that the settings name or, failing those, the paired ones.
type Roster struct {
	DataDir string
	Named   []int64
}

// IDs reads the list anew, so that a removal takes effect at once.
func (r Roster) IDs() ([]int64, error) {
	if len(r.Named) > 0 {
		return r.Named, nil
	}
	text, err := safefile.ReadFile(r.DataDir, fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	ids, err := Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(r.DataDir, fileName), err)
	}
	return ids, nil
}

// Add pairs more operators.
func (r Roster) Add(more ...int64) error {
	ids, err := r.IDs()
	if err != nil || len(more) == 0 {
		return err
	}
	for _, id := range more {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return r.store(ids)
}

// Remove unpairs operators.
func (r Roster) Remove(gone []int64) error {
	ids, err := r.IDs()
	if err != nil || len(gone) == 0 {
		return err
	}
	for _, id := range gone {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("%d is not an operator; the operators are: %s", id, Format(ids, ", "))
		}
	}
	return r.store(slices.DeleteFunc(ids, func(id int64) bool { return slices.Contains(gone, id) }))
}

func (r Roster) store(ids []int64) error {
	return safefile.WriteFile(r.DataDir, fileName, []byte(Format(ids, "\n")+"\n"))
}

// Format joins ids.
func Format(ids []int64, separator string) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(texts, separator)
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",;[]()\"'\uFEFF", r)
}

// Parse reads user ids between commas or white space, with or without brackets and quotes.
func Parse(text string) (ids []int64, err error) {
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		id, err := strconv.ParseInt(field, 10, 64)
		switch {
		case err == nil && id > 0:
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		case err == nil:
			return nil, fmt.Errorf("%d is not a user id; a group's id belongs in TELEGRAM_CHAT_ID", id)
		case len(field) <= 33 && !strings.Contains(field, ":"): // anything longer could be a token
			return nil, fmt.Errorf("%q is not a numeric user id, and a username can change hands; pair with approvalbot setup, or give the number", field)
		default:
			return nil, errors.New("expected numeric user ids, such as 123456789")
		}
	}
	return ids, nil
}
