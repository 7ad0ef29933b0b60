package wire

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"approvalbot/internal/clock"
	"approvalbot/internal/safefile"
)

const (
	socketName = "approvalbot.sock"
	lockName   = "approvalbot.lock"

	watchEvery          = time.Second
	reservedDescriptors = 128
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
	file    *os.File
	dataDir string
	socket  socket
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
	return &Lock{file: file, dataDir: dataDir, socket: socket{path: path}}, err
}

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Close() }

// Listen opens the socket. Whatever is in its place is stale, since the lock is held.
func (l *Lock) Listen() (net.Listener, error) {
	if err := l.socket.restore(); err != nil {
		return nil, err
	}
	return &l.socket, nil
}

// Watch puts the socket back whenever it is deleted, and returns nil when ctx
// ends. It returns an error if the lock's own file goes: another daemon can
// then start, so this one must stop.
func (l *Lock) Watch(ctx context.Context) error {
	held, err := l.file.Stat()
	if err != nil {
		return err
	}
	for {
		if !clock.Sleep(ctx, watchEvery) {
			return nil
		}
		if isGone(filepath.Join(l.dataDir, lockName), held) {
			return fmt.Errorf("%s, or the lock in it, was deleted or replaced; start approvalbot again", l.dataDir)
		}
		_ = l.socket.restore() // the next round tries again
	}
}

// MaxClients is how many connections Serve holds at once. It leaves the other
// descriptors of the process to the ledger and Telegram.
func MaxClients() int {
	descriptors := descriptorLimit()
	return descriptors - min(descriptors/2, reservedDescriptors)
}

// MaxOutgoing is Telegram's share of the descriptors that clients leave, so that a crowd of cards takes none of the ledger's.
func MaxOutgoing() int {
	return min(descriptorLimit()/16, reservedDescriptors/2)
}

func descriptorLimit() int {
	limit := syscall.Rlimit{Cur: 256}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only on a bad argument
	return int(min(limit.Cur, 1<<20))
}

// Serve calls accept for each connection in the order in which they came, and runs the
// handler that it returns in a goroutine. It goes on until the listener is closed.
// Past MaxClients, newcomers wait in the system's queue, where they cost no descriptor.
func Serve(listener net.Listener, handlers *sync.WaitGroup, accept func(net.Conn) (handle func())) {
	var open atomic.Int64
	oneLeft := make(chan struct{}, 1)
	for {
		for open.Load() >= int64(MaxClients()) {
			<-oneLeft
		}
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, for now
			time.Sleep(50 * time.Millisecond)
			continue
		}
		open.Add(1)
		handle := accept(conn)
		handlers.Go(func() {
			handle()
			_ = conn.Close()
			open.Add(-1)
			select {
			case oneLeft <- struct{}{}:
			default:
			}
		})
	}
}

// Dial connects to the daemon. A socket that another user could have planted is refused.
func Dial(dataDir string) (*net.UnixConn, error) {
	conn, err := dialChecked(dataDir)
	for _, nobodyListens := range []error{fs.ErrNotExist, syscall.ECONNREFUSED, syscall.EAGAIN} {
		if errors.Is(err, nobodyListens) {
			return nil, noDaemon(dataDir)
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
