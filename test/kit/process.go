package kit

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// A Buffer collects output that a test reads while it is written.
type Buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

// A Process is a program that a test started. It is killed when the test ends.
type Process struct {
	Stdout, Stderr Buffer
	Terminal       *os.File // if it was started on one

	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}
}

// A Result is how a process ended.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Spawn starts cmd.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	p := &Process{t: t, cmd: cmd}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.Stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.Stderr
	}
	cmd.WaitDelay = time.Second
	Check(cmd.Start())
	p.watch(func() {})
	return p
}

// SpawnOnTerminal starts cmd on a pseudo-terminal. All that it shows goes to Stdout.
func SpawnOnTerminal(t testing.TB, cmd *exec.Cmd) *Process {
	p := &Process{t: t, cmd: cmd, Terminal: Must(pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 100}))}
	p.watch(func() {
		_, _ = io.Copy(&p.Stdout, p.Terminal)
		_ = p.Terminal.Close()
	})
	return p
}

func (p *Process) watch(drain func()) {
	p.exited = make(chan struct{})
	go func() {
		drain()
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	p.t.Cleanup(func() {
		p.Signal(os.Kill)
		<-p.exited
	})
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal signals the process, if it still runs.
func (p *Process) Signal(s os.Signal) { _ = p.cmd.Process.Signal(s) }

// Freeze stops a running process until it gets SIGCONT. It returns once every
// thread has stopped, which the signal alone does not promise.
func (p *Process) Freeze() {
	p.Signal(syscall.SIGSTOP)
	var status syscall.WaitStatus
	for !status.Stopped() {
		_, err := syscall.Wait4(p.PID(), &status, syscall.WUNTRACED, nil)
		if !errors.Is(err, syscall.EINTR) {
			Check(err)
		}
	}
}

// Running reports whether the process has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Wait waits for the process to exit.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%v did not exit:\n%s%s", p.cmd.Args, &p.Stdout, &p.Stderr)
	}
	return Result{Status: p.cmd.ProcessState.ExitCode(), Stdout: p.Stdout.String(), Stderr: p.Stderr.String()}
}

// Answer waits for a prompt on the terminal, and types a line.
func (p *Process) Answer(prompt, line string) {
	p.t.Helper()
	p.Await(prompt)
	Must(p.Terminal.WriteString(line + "\n"))
}

// Await waits for text on the process's output.
func (p *Process) Await(text string) {
	p.t.Helper()
	deadline := time.Now().Add(Patience)
	for {
		running := p.Running() // first, so that the output of a process that has ended is whole
		output := p.Stdout.String() + p.Stderr.String()
		if strings.Contains(output, text) {
			return
		}
		if !running || time.Now().After(deadline) {
			p.t.Fatalf("%v never printed %q:\n%s", p.cmd.Args, text, output)
		}
		time.Sleep(5 * time.Millisecond)
	}
}
