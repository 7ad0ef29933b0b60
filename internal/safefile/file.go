package safefile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/shellquote"
)

// MaxSmall is the most that Read returns.
const MaxSmall = 1 << 20

// ErrLocked means that another process holds a lock.
var ErrLocked = errors.New("locked by another process")

// File opens a regular file of the current user, with mode 0600 and one link.
func (d *Dir) File(name string, flags int) (*os.File, error) {
	path := d.Path(name)
	// Without O_NONBLOCK, a FIFO in the file's place would stall the open.
	fd, err := unix.Openat(d.fd, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC|unix.O_NONBLOCK, 0o600)
	if errors.Is(err, unix.ELOOP) {
		return nil, untrusted(path, "is a symbolic link", "put the file itself there")
	}
	if errors.Is(err, unix.ENXIO) || errors.Is(err, unix.EISDIR) { // a socket, an unread pipe, or a directory
		return nil, notRegular(path)
	}
	if err != nil {
		return nil, d.failed("open", name, err)
	}
	err = d.checkFile(fd, name)
	if err == nil {
		err = unix.SetNonblock(fd, false)
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), path), nil
}

func notRegular(path string) error {
	return untrusted(path, "is not a regular file", "move it away")
}

func (d *Dir) checkFile(fd int, name string) error {
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return d.failed("stat", name, err)
	}
	path := d.Path(name)
	mode := st.Mode & 0o7777
	switch {
	case st.Mode&unix.S_IFMT != unix.S_IFREG:
		return notRegular(path)
	case int(st.Uid) != os.Geteuid():
		return untrusted(path, "belongs to another user", "replace it with a copy of your own")
	case mode != 0o600:
		return untrusted(path, fmt.Sprintf("has mode %04o", mode), "run: "+shellquote.Join("chmod", "600", path))
	case st.Nlink > 1:
		return untrusted(path, "has another hard link", "remove the other link, or replace the file with a copy")
	}
	return nil
}

// Read returns a small file.
func (d *Dir) Read(name string) ([]byte, error) { return d.ReadUpTo(name, MaxSmall) }

// ReadUpTo returns a file of at most limit bytes, which is a whole number of MiB.
func (d *Dir) ReadUpTo(name string, limit int) ([]byte, error) {
	f, err := d.File(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if len(data) > limit {
		err = fmt.Errorf("%s is larger than %d MiB; check that it is the right file", f.Name(), limit>>20)
	}
	return data, errors.Join(err, f.Close())
}

// Write replaces a file. A crash leaves the old content or the new.
func (d *Dir) Write(name string, data []byte) error {
	temporary := fmt.Sprintf(".%s.%d", name, os.Getpid())
	f, err := d.File(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, d.Remove(temporary))
	}
	return d.Rename(temporary, name)
}

// TryLock takes an exclusive lock on a file. Closing the file releases it.
func (d *Dir) TryLock(name string) (*os.File, error) {
	f, err := d.File(name, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return f, nil
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = ErrLocked
	}
	return nil, errors.Join(d.failed("lock", name, err), f.Close())
}

// ReadFile returns a small file of the directory at path.
func ReadFile(path, name string) ([]byte, error) {
	d, err := Open(path, Options{})
	if err != nil {
		return nil, err
	}
	defer d.Close()
	return d.Read(name)
}

// ReadOptional is ReadFile for a file that need not exist. A missing one is empty.
func ReadOptional(path, name string) ([]byte, error) {
	data, err := ReadFile(path, name)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// WriteFile replaces a file of the directory at path, which it makes if need be.
func WriteFile(path, name string, data []byte) error {
	d, err := Open(path, Options{Create: true})
	if err != nil {
		return err
	}
	defer d.Close()
	return d.Write(name, data)
}
