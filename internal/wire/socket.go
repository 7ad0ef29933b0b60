package wire

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"approvalbot/internal/safefile"
)

const (
	socketName = "approvalbot.sock"
	lockName   = "approvalbot.lock"
)

// ErrNoDaemon means that nothing answers on the socket.
var ErrNoDaemon = errors.New("no daemon is running")

// ErrRunning means that a data directory already has its daemon.
var ErrRunning = errors.New("approvalbot is already running")

// SocketPath returns where the socket of a data directory lies.
func SocketPath(dataDir string) (string, error) {
	path := filepath.Join(dataDir, socketName)
	limit := len(syscall.RawSockaddrUnix{}.Path) - 1
	if len(path) > limit {
		return "", fmt.Errorf("the socket path %s is too long (%d bytes; the limit is %d); set BOT_DATA_DIR to a shorter path", path, len(path), limit)
	}
	return path, nil
}

// A Lock makes its holder the one daemon of a data directory.
type Lock struct {
	file *os.File
	path string
}

// Acquire takes the lock of a data directory, which it makes if need be.
func Acquire(dataDir string) (*Lock, error) {
	path, err := SocketPath(dataDir)
	if err != nil {
		return nil, err
	}
	dir, err := safefile.Open(dataDir, safefile.Options{Create: true})
	if err != nil {
		return nil, fmt.Errorf("unsafe or unusable data directory: %w", err)
	}
	defer dir.Close()
	file, err := dir.TryLock(lockName)
	if errors.Is(err, safefile.ErrLocked) {
		return nil, fmt.Errorf("%w for %s; one daemon serves every agent, so use it, or stop it first", ErrRunning, dataDir)
	}
	return &Lock{file: file, path: path}, err
}

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Close() }

// Listen opens the socket. Whatever is in its place is stale, since the lock is held.
func (l *Lock) Listen() (net.Listener, error) {
	if err := os.Remove(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	mask := syscall.Umask(0o077) // no moment with a wider mode
	listener, err := net.Listen("unix", l.path)
	syscall.Umask(mask)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(l.path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Serve handles each connection in a goroutine, until the listener is closed.
func Serve(listener net.Listener, handlers *sync.WaitGroup, handle func(net.Conn)) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, for now
			time.Sleep(50 * time.Millisecond)
			continue
		}
		handlers.Go(func() {
			handle(conn)
			_ = conn.Close()
		})
	}
}

// Dial connects to the daemon. A socket that another user could have planted is refused.
func Dial(dataDir string) (*net.UnixConn, error) {
	conn, err := dialChecked(dataDir)
	for _, nobodyListens := range []error{fs.ErrNotExist, syscall.ECONNREFUSED, syscall.EAGAIN} {
		if errors.Is(err, nobodyListens) {
			return nil, fmt.Errorf("%w for %s; start it with: approvalbot serve", ErrNoDaemon, dataDir)
		}
	}
	return conn, err
}

func dialChecked(dataDir string) (*net.UnixConn, error) {
	path, err := SocketPath(dataDir)
	if err != nil {
		return nil, err
	}
	dir, err := safefile.Open(dataDir, safefile.Options{})
	if err != nil {
		return nil, err
	}
	dir.Close()
	return net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
}
