package copies

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/safefile"
)

var errNoFile = errors.New("a folder or a special file is in its place")

// openFolder walks to a folder and follows no link. With modes, it makes those that are missing.
func openFolder(name string, modes map[Name]fs.FileMode) (int, error) {
	fd, err := unix.Open("/", safefile.SearchFlags, 0)
	walked := ""
	for step := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		if err != nil {
			break
		}
		walked += "/" + step
		parent := fd
		if modes != nil {
			_ = unix.Mkdirat(parent, step, uint32(modes[Name(walked)]|0o700)) // the open decides
		}
		fd, err = unix.Openat(parent, step, safefile.SearchFlags, 0)
		_ = unix.Close(parent)
	}
	if errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) {
		return -1, fmt.Errorf("%s is now a link or a file", Name(walked))
	}
	return fd, err
}

// readFile returns a regular file of at most limit bytes, or a link. It fails if the file changes meanwhile.
func readFile(name string, limit int) (File, []byte, error) {
	folder, err := openFolder(path.Dir(name), nil)
	if err != nil {
		return File{}, nil, err
	}
	defer func() { _ = unix.Close(folder) }()
	var entry unix.Stat_t
	if err := unix.Fstatat(folder, path.Base(name), &entry, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return File{}, nil, err
	}
	file := File{Path: Name(name)}
	var content []byte
	switch entry.Mode & unix.S_IFMT {
	case unix.S_IFLNK:
		file.Link = true
		content = make([]byte, unix.PathMax)
		var size int
		size, err = unix.Readlinkat(folder, path.Base(name), content)
		content = content[:max(size, 0)]
	case unix.S_IFREG:
		file.Mode = fs.FileMode(entry.Mode).Perm()
		content, err = readRegular(folder, path.Base(name), limit)
	default:
		err = errNoFile
	}
	file.Content = sumOf(content)
	return file, content, err
}

func readRegular(folder int, name string, limit int) ([]byte, error) {
	// Without O_NONBLOCK, a pipe that has taken the file's place would stall the open.
	fd, err := unix.Openat(folder, name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "the file")
	defer func() { _ = f.Close() }()
	var before, after unix.Stat_t
	if unix.Fstat(fd, &before) != nil || before.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil, errNoFile
	}
	if before.Size > int64(limit) {
		return nil, project.TooLarge
	}
	content := make([]byte, before.Size)
	_, err = io.ReadFull(f, content)
	if err != nil || unix.Fstat(fd, &after) != nil || after.Size != before.Size || after.Ctim != before.Ctim {
		return nil, errors.New("it changed while it was read")
	}
	return content, nil
}

// writeFile puts a file or a link in place in one step. A link that is there is replaced, not followed.
func writeFile(file File, content []byte, modes map[Name]fs.FileMode) error {
	folder, err := openFolder(path.Dir(string(file.Path)), modes)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(folder) }()
	temporary := ".approvalbot-" + rand.Text()
	defer func() { _ = unix.Unlinkat(folder, temporary, 0) }()
	if file.Link {
		err = unix.Symlinkat(string(content), folder, temporary)
	} else {
		err = writeRegular(folder, temporary, content, file.Mode)
	}
	if err != nil {
		return err
	}
	return unix.Renameat(folder, temporary, folder, path.Base(string(file.Path)))
}

func writeRegular(folder int, name string, content []byte, mode fs.FileMode) error {
	fd, err := unix.Openat(folder, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	f := os.NewFile(uintptr(fd), "the file")
	_, err = f.Write(content)
	return errors.Join(err, f.Chmod(mode.Perm()), f.Close())
}
