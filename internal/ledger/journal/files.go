package journal

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"approvalbot/internal/safefile"
)

const directoryName = "open-requests"

// openDirectory makes the journal's directory if need be, durably.
func (j *Journal) openDirectory() error {
	dir, err := safefile.Open(filepath.Join(j.dataDir, directoryName), safefile.Options{Create: true, Strict: true})
	if err != nil {
		return err
	}
	id, err := os.Lstat(dir.Path(""))
	if err := errors.Join(err, syncDirectory(j.dataDir)); err != nil {
		dir.Close()
		return err
	}
	if j.dir != nil {
		j.dir.Close()
	}
	j.dir = dir
	j.dirID = id
	return nil
}

func syncDirectory(path string) error {
	dir, err := safefile.Open(path, safefile.Options{})
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// followDirectory makes the directory and its files again, if it was deleted or moved.
func (j *Journal) followDirectory() error {
	id, err := os.Lstat(j.dir.Path(""))
	if err == nil && os.SameFile(id, j.dirID) {
		return nil
	}
	if err := j.reserve.lend(j.openDirectory); err != nil {
		return err
	}
	return j.restoreFiles()
}

// restoreFiles stores each request whose file is missing or incomplete.
func (j *Journal) restoreFiles() error {
	names, err := j.names()
	if err != nil {
		return err
	}
	present := map[string]bool{}
	for _, name := range names {
		present[name] = true
	}
	for id, r := range j.requests {
		if !r.stored || !present[id] {
			err = errors.Join(err, j.store(id, r))
		}
	}
	return err
}

func (j *Journal) names() (names []string, err error) {
	err = j.reserve.lendDescriptors(func() (err error) {
		names, err = j.dir.Names()
		return err
	})
	return names, err
}

// store appends what a request's file lacks, so a failure never costs an earlier line.
func (j *Journal) store(id string, r *request) error {
	err := j.reserve.lend(func() error {
		f, err := j.dir.File(id, os.O_WRONLY|os.O_CREATE)
		if err != nil {
			return err
		}
		size, err := f.Seek(0, io.SeekEnd)
		if err == nil && size < int64(len(r.lines)) {
			_, err = f.Write(r.lines[size:])
		}
		return errors.Join(err, f.Close())
	})
	r.stored = err == nil
	r.synced = false
	return err
}

// syncFiles makes the files of some requests durable. It takes the lock for one
// file at a time, so a decision waits for one sync and not for all.
func (j *Journal) syncFiles(ids []string) (err error) {
	if len(ids) == 0 {
		return nil
	}
	for _, id := range ids {
		err = errors.Join(err, j.syncFile(id))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return err
	}
	return errors.Join(err, j.dir.Sync())
}

func (j *Journal) syncFile(id string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.requests[id]
	if r == nil || !r.stored || j.closed {
		return nil
	}
	err := j.reserve.lendDescriptors(func() error {
		f, err := j.dir.File(id, os.O_WRONLY)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), f.Close())
	})
	r.synced = err == nil
	return err
}
