package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger/names"
	"approvalbot/internal/safefile"
)

// A Position is a line of one of the ledger's files.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s line %d", p.File, p.Line) }

// A Verification is what the chain shows of a ledger.
type Verification struct {
	Fault     string   `json:"problem,omitzero"`        // the first sign of tampering; empty if the chain is whole
	Chained   int      `json:"chained_rows"`            // rows that were written under the key
	Pruned    int64    `json:"pruned_rows"`             // rows that the retention has deleted
	Unchained int      `json:"unchained_lines"`         // lines of another writer, ahead of the first chained row
	Unsigned  int      `json:"unsigned_names,omitzero"` // names of operators that an earlier release stored, which nothing vouches for
	Torn      []string `json:"torn_lines"`              // the positions of lines that a crash cut short
	Keyless   bool     `json:"-"`                       // there is no key, so no row is authentic
}

// Verify checks the ledger in directory, and the names behind its references, against the key and the head of dataDir.
// It passes every line to visit, with whether it was written under the key.
func Verify(directory, dataDir string, visit func(at Position, line []byte, authentic bool)) (Verification, error) {
	var stored []byte
	reader, err := open(directory, func() { stored, _ = safefile.ReadFile(dataDir, headName) }) // judged below
	if err != nil {
		return Verification{}, err
	}
	defer reader.Close()
	return verify(reader, stored, dataDir, visit)
}

// verify takes the head's file as it was when the reader was opened.
func verify(reader *Reader, stored []byte, dataDir string, visit func(at Position, line []byte, authentic bool)) (Verification, error) {
	key, err := ReadKey(dataDir)
	keyless := errors.Is(err, fs.ErrNotExist)
	if keyless {
		key = fingerprint.NewKey() // no row is authentic under it
	} else if err != nil {
		return Verification{}, err
	}
	h, hasHead := decodeHead(key, stored)
	v := verifier{next: 1}
	v.Keyless = keyless
	if hasHead {
		v.head = h
		v.next = h.First
		v.Pruned = h.First - 1
	}

	stated, _ := names.Read(dataDir, key) // a file that cannot be read names nobody
	v.Unsigned = stated.Unsigned()
	var misnamed error
	newWorker := func() func([]byte) checkedLine {
		a := authenticator{key: key}
		return func(line []byte) (c checkedLine) {
			c.link, c.isAuthentic = a.link(line)
			return c
		}
	}
	readErr := Each(reader, newWorker, func(at Position, line []byte, c checkedLine) {
		visit(at, line, c.isAuthentic)
		if !c.isAuthentic {
			v.unauthentic(at, line)
			return
		}
		v.chained(at, c.link)
		misnamed = cmp.Or(misnamed, stated.CheckRow(line))
	})
	switch {
	case keyless && (v.suspect != nil || stored != nil):
		v.Fault = filepath.Join(dataDir, keyName) + " is missing, so nothing can be checked; pass the daemon's directory as --data-dir"
	case !keyless && !hasHead:
		v.Fault = filepath.Join(dataDir, headName) + " is missing, unsafe or not this key's, so a cut would not show; restore it from a backup"
	default:
		v.finish()
	}
	if v.Fault == "" && misnamed != nil {
		v.Fault = misnamed.Error()
	}
	return v.Verification, readErr
}

type checkedLine struct {
	link        link
	isAuthentic bool
}

// A verifier walks the lines in order, and keeps only the first fault.
type verifier struct {
	Verification
	head    head
	forked  bool      // the row with the head's number is not the head's
	foreign *Position // the first unchained line
	next    int64     // the number that the next row must have
	mac     string    // of the last row
	suspect *Position // the first line since then that no crash explains
	torn    *Position // likewise, that a crash could explain
	moved   string    // what the fault is instead, if row next turns up later
}

// rowStart is how every row of ours begins.
var rowStart = []byte(`{"action":"`)

// cutShort reports whether a line is the start of a row and nothing else, so that
// no parser, however lenient, finds a whole row in it.
func cutShort(line []byte) bool {
	written := bytes.TrimRight(line, "\x00") // a power loss can leave zeros
	if bytes.HasPrefix(rowStart, written) {
		return len(line) < MaxLine
	}
	_, err := jsontext.NewDecoder(bytes.NewReader(written)).ReadValue()
	return len(line) < MaxLine && bytes.HasPrefix(written, rowStart) && errors.Is(err, io.ErrUnexpectedEOF)
}

// unauthentic takes a line that was not written under the key.
func (v *verifier) unauthentic(at Position, line []byte) {
	looksChained := bytes.Contains(line, macField) && jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true))
	aheadOfChain := v.Chained == 0 && !looksChained
	switch {
	case aheadOfChain && (v.Pruned == 0 || !cutShort(line)):
		v.Unchained++
		v.foreign = cmp.Or(v.foreign, &at)
	case cutShort(line):
		v.Torn = append(v.Torn, at.String())
		v.torn = cmp.Or(v.torn, &at)
	default:
		v.suspect = cmp.Or(v.suspect, &at)
	}
}

// chained takes a row that was written under the key.
func (v *verifier) chained(at Position, l link) {
	first := v.Chained == 0
	if first && l.Seq <= v.next { // less, if a crash stopped the pruning
		v.Pruned = l.Seq - 1
		v.suspectUnchained()
	}
	if l.Seq == v.head.Last && l.MAC != v.head.MAC {
		v.forked = true
	}
	v.Chained++
	switch {
	case v.Fault != "":
		if v.moved != "" && l.Seq == v.next {
			v.Fault = fmt.Sprintf("%s, and row %d now stands at %s", v.moved, l.Seq, at)
			v.moved = ""
		}
	case l.Seq > v.next:
		traceless := v.reportMissing(fmt.Sprintf("before %s", at), l.Seq-1)
		if traceless {
			v.moved = fmt.Sprintf("%s: row %d stands in the place of row %d; rows were moved", at, l.Seq, v.next)
		}
	case v.suspect != nil:
		v.reportInserted()
	case l.Seq < v.next && !first:
		v.Fault = fmt.Sprintf("%s: row %d stands here again; it was inserted or moved", at, l.Seq)
	case l.Prev == lostHead:
		v.Fault = fmt.Sprintf("%s: the head was missing when row %d was written, so rows before it may have been removed", at, l.Seq)
	case !first && l.Prev != v.mac:
		v.Fault = fmt.Sprintf("%s: row %d does not follow the row before it; one of them was edited or replaced", at, l.Seq)
	default:
		v.next = l.Seq + 1
		v.mac = l.MAC
		v.torn = nil
	}
}

// suspectUnchained suspects the unchained lines once rows are pruned, since those ahead of row 1 go with it.
func (v *verifier) suspectUnchained() {
	if v.Pruned > 0 {
		v.suspect = cmp.Or(v.foreign, v.suspect)
	}
}

func (v *verifier) reportInserted() { v.Fault = fmt.Sprintf("%s: this line was inserted", v.suspect) }

// reportMissing names the fault when the rows from next to last are not in their place.
// It reports whether they have left no trace there.
func (v *verifier) reportMissing(where string, last int64) bool {
	remains := cmp.Or(v.suspect, v.torn)
	switch {
	case remains != nil:
		v.Fault = fmt.Sprintf("%s: row %d was edited", remains, v.next)
		return false
	case last > v.next:
		v.Fault = fmt.Sprintf("%s: rows %d to %d were removed", where, v.next, last)
	default:
		v.Fault = fmt.Sprintf("%s: row %d was removed", where, v.next)
	}
	return true
}

// finish compares the end with the head, which may lag but never leads.
func (v *verifier) finish() {
	if v.Chained == 0 {
		v.suspectUnchained()
	}
	h := v.head
	switch {
	case v.Fault != "":
	case h.Last >= v.next:
		v.reportMissing("at the end", h.Last)
	case v.suspect != nil:
		v.reportInserted()
	case h.MAC == lostHead:
		v.Fault = fmt.Sprintf("at the end: the head was missing, so rows after row %d may have been removed", h.Last)
	case v.forked:
		v.Fault = fmt.Sprintf("at the end: row %d was edited or replaced", h.Last)
	}
}
