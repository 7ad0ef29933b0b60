// Package names says which hosts and operators the ledger's references stand for.
// Its file lies beside the key, so a copy of the ledger's directory names nobody.
package names

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/safefile"
)

const (
	// FileName holds a Party a line. It is only appended to, so damage to one line costs no other.
	FileName = "audit.names"
	maxFile  = 64 << 20
)

// A Party is a host or an operator.
type Party struct {
	Ref  string `json:"ref"`
	ID   int64  `json:"id,omitzero"` // an operator's, in Telegram
	Name string `json:"name"`
	MAC  string `json:"mac,omitzero"` // of the rest; earlier releases stored none
}

// Stored is what the file says, as far as the key bears it out.
type Stored struct {
	Parties map[string]Party // by reference, each under its latest name
	Doubt   error            // about the file, although it could be read

	path    string
	refuted map[string]int // the line, by reference, of each party that was changed or is of another key
}

// Read returns the stored parties. A missing file names nobody.
func Read(dataDir string, key fingerprint.Key) (Stored, error) {
	s := Stored{Parties: map[string]Party{}, path: filepath.Join(dataDir, FileName), refuted: map[string]int{}}
	text, err := readFile(dataDir)
	if err != nil {
		return s, err
	}
	for i, line := range safefile.Lines(text) {
		var party Party
		isParty := json.Unmarshal([]byte(line), &party) == nil && party.Ref != ""
		switch {
		case strings.TrimSpace(line) == "":
		case !isParty:
			s.Doubt = fmt.Errorf("%s line %d is damaged, and names nobody; restore or delete that line", s.path, i+1)
		case !party.agrees(key):
			s.refuted[party.Ref] = i + 1
		case party.MAC != "" || s.Parties[party.Ref].MAC == "": // an unsigned name never replaces a signed one
			s.Parties[party.Ref] = party
		}
	}
	if len(text) > safefile.MaxSmall {
		s.Doubt = cmp.Or(s.Doubt, fmt.Errorf("%s has passed 1 MiB, which slows each answer; delete the lines of hosts that you no longer need named", s.path))
	}
	return s, nil
}

// Unsigned counts the operators whose name nothing vouches for.
func (s Stored) Unsigned() (count int) {
	for _, party := range s.Parties {
		if party.ID != 0 && party.MAC == "" {
			count++
		}
	}
	return count
}

// CheckRow fails if the stored name of a reference in an authentic row was changed.
// No such row has a reference of an earlier key, so the names of an earlier chain are no fault.
func (s Stored) CheckRow(row []byte) error {
	if len(s.refuted) == 0 {
		return nil
	}
	for value := range bytes.SplitSeq(row, []byte(`"`)) {
		if line, found := s.refuted[string(value)]; found {
			return fmt.Errorf("%s line %d was changed, and names nobody until it is restored or deleted", s.path, line)
		}
	}
	return nil
}

func readFile(dataDir string) ([]byte, error) {
	dir, err := safefile.Open(dataDir, safefile.Options{})
	var text []byte
	if err == nil {
		defer dir.Close()
		text, err = dir.ReadUpTo(FileName, maxFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// Remember stores a party that is new or has a new name. It looks at the file
// each time, so one that was deleted fills again.
func Remember(dataDir string, party Party) error {
	line, err := json.Marshal(party)
	if err != nil {
		return err
	}
	text, err := readFile(dataDir)
	if err != nil || bytes.Equal(lastLineWith(text, party.Ref), line) {
		return err
	}
	isTorn := len(text) > 0 && !bytes.HasSuffix(text, []byte("\n"))
	if isTorn {
		line = append([]byte("\n"), line...)
	}
	return appendLine(dataDir, line)
}

func lastLineWith(text []byte, ref string) (last []byte) {
	start := []byte(`{"ref":"` + ref + `"`)
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, start) {
			last = line
		}
	}
	return bytes.TrimSpace(last)
}

func appendLine(dataDir string, line []byte) error {
	dir, err := safefile.Open(dataDir, safefile.Options{})
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := dir.File(FileName, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Sync(), file.Close(), dir.Sync())
}
