package survey

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// A disk is all that a survey asks of the system.
type disk interface {
	lstat(name string) (unix.Stat_t, error)
	readlink(name string) (string, error)
	// list returns at most so many entries of a folder.
	list(folder string, most int) ([]fs.DirEntry, error)
	// read returns the first bytes of a regular file, provided that it is still the one that lstat saw.
	read(name string, seen *unix.Stat_t, size int64) ([]byte, error)
}

var errReplaced = errors.New("the file was replaced while it was read")

type realDisk struct{}

func (realDisk) lstat(name string) (stat unix.Stat_t, err error) {
	err = unix.Lstat(name, &stat)
	return stat, err
}

func (realDisk) readlink(name string) (string, error) { return os.Readlink(name) }

func (realDisk) list(folder string, most int) ([]fs.DirEntry, error) {
	f, err := os.OpenFile(folder, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	listing, err := f.ReadDir(most)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return listing, err
}

func (realDisk) read(name string, seen *unix.Stat_t, size int64) ([]byte, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var opened unix.Stat_t
	if err := unix.Fstat(int(f.Fd()), &opened); err != nil {
		return nil, err
	}
	sameFile := opened.Dev == seen.Dev && opened.Ino == seen.Ino && opened.Mode == seen.Mode
	if !sameFile || opened.Size != seen.Size {
		return nil, errReplaced
	}
	body := make([]byte, size)
	_, err = io.ReadFull(f, body)
	return body, err
}
