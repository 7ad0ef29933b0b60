package agents

import (
	"os"
	"os/exec"
	"time"
)

// A Run is an agent working without a terminal.
type Run struct {
	m      *Machine
	name   string
	log    string
	exited chan struct{}
}

func (m *Machine) start(agent string, args []string) *Run {
	m.t.Helper()
	return m.launch(agent, m.command(m.agent(agent), args...))
}

// launch logs the command's stderr, and its stdout unless that is taken.
func (m *Machine) launch(agent string, cmd *exec.Cmd) *Run {
	m.t.Helper()
	// Unlike a pipe, a file cannot be held open by a hook that outlives the agent.
	log, err := os.CreateTemp(m.root, agent+"-*.log")
	m.must(err)
	defer func() { _ = log.Close() }()
	cmd.Stderr = log
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	m.must(cmd.Start())

	r := &Run{m: m, name: agent, log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(r.exited)
	}()
	m.t.Cleanup(func() {
		m.endTree(cmd.Process.Pid)
		_ = cmd.Process.Kill() // in case the agent has renamed itself
		<-r.exited
		if m.t.Failed() {
			m.t.Logf("output of %s:\n%s", agent, r.output())
		}
	})
	return r
}

// Wait returns the agent's combined output once it exits, whatever its status.
func (r *Run) Wait() string {
	r.m.t.Helper()
	select {
	case <-r.exited:
	case <-time.After(patience):
		r.m.t.Fatalf("%s is still running after %v", r.name, patience)
	}
	return r.output()
}

func (r *Run) output() string {
	r.m.t.Helper()
	data, err := os.ReadFile(r.log)
	r.m.must(err)
	return string(data)
}
