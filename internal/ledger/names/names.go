// Package names says which hosts and operators the ledger's references stand for.
// Its file lies beside the key, so a copy of the ledger's directory names nobody.
package names

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/safefile"
)

// fileName holds a Party a line. It is only appended to, so damage to one line costs no other.
const fileName = "audit.names"

// A Party is a host or an operator.
type Party struct {
	Ref  string `json:"ref"`
	ID   int64  `json:"id,omitzero"` // an operator's, in Telegram
	Name string `json:"name"`
}

// Read returns the parties by reference, each under its latest name. A missing
// file names nobody, and a line that cannot be read is skipped.
func Read(dataDir string) (map[string]Party, error) {
	text, err := safefile.ReadFile(dataDir, fileName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	parties := map[string]Party{}
	for _, line := range safefile.Lines(text) {
		var party Party
		if json.Unmarshal([]byte(line), &party) == nil && party.Ref != "" {
			parties[party.Ref] = party
		}
	}
	return parties, nil
}

// Remember stores a party that is new or has a new name. It looks at the file
// each time, so one that was deleted fills again.
func Remember(dataDir string, party Party) error {
	line, err := json.Marshal(party, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	dir, err := safefile.Open(dataDir, safefile.Options{})
	if err != nil {
		return err
	}
	defer dir.Close()
	text, err := dir.Read(fileName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Equal(lastLineWith(text, party.Ref), line) {
		return nil
	}
	isTorn := len(text) > 0 && !bytes.HasSuffix(text, []byte("\n"))
	if isTorn {
		line = append([]byte("\n"), line...)
	}
	return appendLine(dir, line)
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

func appendLine(dir *safefile.Dir, line []byte) error {
	file, err := dir.File(fileName, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Sync(), file.Close(), dir.Sync())
}
