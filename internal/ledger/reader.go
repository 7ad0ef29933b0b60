package ledger

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"time"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/safefile"
)

// MaxLine is the longest line that is read. A longer one is cut, and so malformed.
const MaxLine = 256 << 10

// A Reader is the ledger as it stood at one moment, oldest part first. It holds
// the lock only while opening, so a long read delays no decision.
type Reader struct{ Parts []Part }

// A Part is one file of the ledger.
type Part struct {
	Name     string
	Size     int64
	Modified time.Time

	file  *os.File
	start int64 // where reading begins
}

// Open opens the ledger in directory, and creates nothing. A missing one is empty.
func Open(directory string) (*Reader, error) { return open(directory, func() {}) }

func open(directory string, whileLocked func()) (*Reader, error) {
	dir, err := safefile.Open(directory, safefile.Options{Strict: true})
	if errors.Is(err, fs.ErrNotExist) {
		whileLocked()
		return &Reader{}, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	lock, err := dir.File(lockName, os.O_RDONLY)
	if err == nil {
		defer func() { _ = lock.Close() }()
		err = acquire(lock, 30*time.Second)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a copy has no writer, and may have no lock
		return nil, err
	}
	whileLocked()
	return openAll(dir)
}

// openAll opens every file of a ledger whose lock is held.
func openAll(dir *safefile.Dir) (*Reader, error) {
	segments, err := listSegments(dir)
	r := &Reader{}
	for _, s := range segments {
		err = errors.Join(err, r.add(dir, s.name()))
	}
	if active := r.add(dir, activeName); !errors.Is(active, fs.ErrNotExist) {
		err = errors.Join(err, active)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) add(dir *safefile.Dir, name string) error {
	part, err := openPart(dir, name)
	if err == nil {
		r.Parts = append(r.Parts, part)
	}
	return err
}

func openPart(dir *safefile.Dir, name string) (Part, error) {
	f, err := dir.File(name, os.O_RDONLY)
	if err != nil {
		return Part{}, err
	}
	info, err := f.Stat()
	if err != nil {
		return Part{}, errors.Join(err, f.Close())
	}
	return Part{Name: name, Size: info.Size(), Modified: info.ModTime(), file: f}, nil
}

func (p Part) close() { _ = p.file.Close() }

// stringField returns a value of a row without parsing it. Our values hold no escapes.
func stringField(line []byte, name string) string {
	_, rest, _ := bytes.Cut(line, []byte(`"`+name+`":"`))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}

// Close releases the files.
func (r *Reader) Close() {
	for _, p := range r.Parts {
		p.close()
	}
}

// Lines yields each line that is not blank, trimmed, with its number. One that is
// cut is not trimmed, so that padding hides nothing. The slice is reused. A read
// error ends the sequence and is stored in err.
func (p Part) Lines(err *error) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		text := bufio.NewReaderSize(io.NewSectionReader(p.file, p.start, p.Size-p.start), MaxLine)
		continued := false
		for number := 0; ; {
			line, readErr := text.ReadSlice('\n')
			cut := errors.Is(readErr, bufio.ErrBufferFull)
			if number == 0 {
				line = bom.Trim(line)
			}
			if !cut {
				line = bytes.TrimSpace(line)
			}
			if !continued {
				number++
				if len(line) > 0 && !yield(number, line) {
					return
				}
			}
			continued = cut
			if readErr != nil && !cut {
				if !errors.Is(readErr, io.EOF) {
					*err = readErr
				}
				return
			}
		}
	}
}
