// Package proxy runs an agent behind a relay. To the editor it is the agent: signals
// and the exit status pass through, and nothing in the agent's process group outlives it.
package proxy

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/providers/agent"
)

const (
	// lingerTime is how long an agent may stay up and silent once its input has ended.
	lingerTime = 5 * time.Second
	// stuckTime is how long an editor may read nothing once the agent has gone.
	stuckTime = 3 * time.Second
	// stopTime is how long a process has between SIGTERM and SIGKILL.
	stopTime = time.Second
	// drainTime is how long output is awaited from a process that left the group and kept the pipe.
	drainTime = 500 * time.Millisecond
	// signalStatus, plus its number, is how a shell reports a signal.
	signalStatus = 128
)

// A Command is an agent to run.
type Command struct {
	Args    []string
	Proxy   *agent.Proxy
	DataDir string // empty if there is no daemon to ask
	Warn    func(error)

	Stdin  io.Reader
	Stdout io.Writer
	Stderr *os.File
}

// A child is the running agent.
type child struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *output
}

// Run returns the agent's exit status. It fails only if the agent cannot be started.
func Run(c Command) (status int, err error) {
	signals := catchSignals()
	defer signal.Stop(signals)
	members, err := startGroup()
	if err != nil {
		return 0, err
	}
	running, err := start(c, members)
	if err != nil {
		members.end()
		return 0, err
	}
	editor := &input{pipe: c.Stdout}
	keeper := copies.Keeper{DataDir: c.DataDir, Warn: c.Warn}
	relay := c.Proxy.Open(agent.Ends{Editor: editor, Agent: running.stdin, DataDir: c.DataDir, Survey: guard.Surveyor(keeper), Warn: c.Warn})
	defer relay.Close()

	exited := inBackground(func() { _ = running.cmd.Wait() }) // the status says how
	drained := inBackground(func() {
		relay.FromAgent(running.stdout)
		_ = running.stdout.pipe.Close() // the agent learns that the editor has gone
	})
	go func() {
		relay.FromEditor(c.Stdin)
		_ = running.stdin.Close()
		running.stopIfLingering(exited, drained)
	}()
	running.passSignals(signals, exited)

	relay.StopAsking() // the agent's output can be stuck behind an editor that does not read
	members.end()
	select {
	case <-inBackground(func() { running.stdout.awaitStall(drainTime, drained) }):
	case <-inBackground(func() { editor.awaitStall(stuckTime, drained) }):
	case <-signals: // the editor does not want the rest
	}
	return statusOf(running.cmd.ProcessState), nil
}

// catchSignals leaves alone a signal that is ignored, so that the agent inherits that.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a broken pipe is only a failed write
	return signals
}

func start(c Command, members *group) (*child, error) {
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.SysProcAttr = members.membership()
	cmd.Stderr = c.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// The pipe is our own, since Wait would close StdoutPipe's before it is read to the end.
	stdout, agentsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = agentsEnd.Close() }()
	cmd.Stdout = agentsEnd
	return &child{cmd: cmd, stdin: stdin, stdout: &output{pipe: stdout}}, cmd.Start()
}

func (c *child) passSignals(signals <-chan os.Signal, exited <-chan struct{}) {
	for {
		select {
		case s := <-signals:
			_ = c.cmd.Process.Signal(s) // it may just have exited
		case <-exited:
			return
		}
	}
}

// stopIfLingering ends an agent that outlasts its input, as Gemini CLI does once it has an MCP server.
func (c *child) stopIfLingering(exited, drained <-chan struct{}) {
	silent := c.stdout.awaitStall(lingerTime, drained)
	if !silent && comesWithin(lingerTime, exited) {
		return
	}
	_ = c.cmd.Process.Signal(syscall.SIGTERM)
	if !comesWithin(stopTime, exited) {
		_ = c.cmd.Process.Kill()
	}
}

func comesWithin(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// inBackground returns a channel that closes when work is done.
func inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return done
}

func statusOf(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalStatus + int(status.Signal())
	}
	return state.ExitCode()
}
