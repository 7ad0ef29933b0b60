package wire

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"sync"
	"syscall"
)

// A socket is a listener that outlives its file, and removes no file but its own.
type socket struct {
	path string

	mu       sync.Mutex
	listener *net.UnixListener // nil until the first restore
	file     fs.FileInfo       // what listener is bound to
	closed   bool
}

// isGone reports whether path is known not to lead to file.
func isGone(path string, file fs.FileInfo) bool {
	found, err := os.Lstat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	return !os.SameFile(found, file)
}

// restore binds the path, unless it leads to this socket already. Open connections go on.
func (s *socket) restore() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	inPlace := s.listener != nil && !isGone(s.path, s.file)
	if inPlace || s.closed {
		return nil
	}
	listener, file, err := bind(s.path)
	if err != nil {
		return err
	}
	if s.listener != nil {
		_ = s.listener.Close()
	}
	s.listener = listener
	s.file = file
	return nil
}

func bind(path string) (*net.UnixListener, fs.FileInfo, error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	mask := syscall.Umask(0o077) // no moment with a wider mode
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	syscall.Umask(mask)
	if err != nil {
		return nil, nil, err
	}
	listener.SetUnlinkOnClose(false)
	file, statErr := os.Lstat(path)
	if err := errors.Join(statErr, os.Chmod(path, 0o600)); err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	return listener, file, nil
}

func (s *socket) current() *net.UnixListener {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listener
}

func (s *socket) Accept() (net.Conn, error) {
	for {
		listener := s.current()
		conn, err := listener.Accept()
		if err == nil || listener == s.current() {
			return conn, err
		}
	}
}

func (s *socket) Addr() net.Addr { return s.current().Addr() }

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed && !isGone(s.path, s.file) {
		_ = os.Remove(s.path) // the next daemon removes a stale one
	}
	s.closed = true
	return s.listener.Close()
}
