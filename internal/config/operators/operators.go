// Package operators says who may answer. An empty list admits nobody.
package operators

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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

// IDs reads the list anew, so that a removal takes effect at once. One line that
// cannot be read admits nobody, since it may have been meant to strike someone out.
func (r Roster) IDs() ([]int64, error) {
	if len(r.Named) > 0 {
		return r.Named, nil
	}
	data, err := safefile.ReadOptional(r.DataDir, fileName)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for i, line := range safefile.Lines(data) {
		listed, _, _ := strings.Cut(line, "#")
		more, err := Parse(listed)
		if err != nil {
			return nil, fmt.Errorf("%s line %d: %w", filepath.Join(r.DataDir, fileName), i+1, err)
		}
		ids = append(ids, more...)
	}
	return distinct(ids), nil
}

// Add pairs more operators.
func (r Roster) Add(more ...int64) error {
	ids, err := r.IDs()
	if err != nil || len(more) == 0 {
		return err
	}
	return r.rewrite(nil, slices.DeleteFunc(distinct(slices.Clone(more)), func(id int64) bool { return slices.Contains(ids, id) }))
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
	return errors.Join(r.rewrite(gone, nil), r.noteLeft(gone))
}

// rewrite keeps the file's comments. One that follows ids goes with the last of them.
func (r Roster) rewrite(gone, added []int64) error {
	data, err := safefile.ReadOptional(r.DataDir, fileName)
	if err != nil {
		return err
	}
	var text []byte
	for _, line := range safefile.Lines(data) {
		listed, comment, hasComment := strings.Cut(line, "#")
		ids, _ := Parse(listed) // IDs has read them
		staying := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return slices.Contains(gone, id) })
		switch {
		case len(staying) > 0 && hasComment:
			text = fmt.Appendf(text, "%s #%s\n", Format(staying, "\n"), comment)
		case len(staying) > 0:
			text = fmt.Appendln(text, Format(staying, "\n"))
		case len(ids) == 0 && hasComment:
			text = fmt.Appendln(text, line)
		}
	}
	for _, id := range added {
		text = fmt.Appendln(text, id)
	}
	return safefile.WriteFile(r.DataDir, fileName, text)
}

// Format joins ids.
func Format(ids []int64, separator string) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(texts, separator)
}
