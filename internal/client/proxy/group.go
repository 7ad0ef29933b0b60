package proxy

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// keeperScript waits for its input to end, which happens only if this process is
// killed. It then ends its process group, itself included.
const keeperScript = `trap '' HUP INT TERM; read -r _; kill -s TERM 0; sleep 2; kill -s KILL 0`

// A group is the process group of the agent and of all that it starts. None of
// them outlives this process, however that ends.
type group struct {
	keeper   *exec.Cmd
	lifeline io.Closer // the keeper's input
}

func startGroup() (*group, error) {
	keeper := exec.Command("/bin/sh", "-c", keeperScript)
	keeper.Env = []string{"PATH=/usr/bin:/bin"}
	keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := keeper.StdinPipe()
	if err == nil {
		err = keeper.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("the shell that cleans up after the agent did not start: %w", err)
	}
	return &group{keeper: keeper, lifeline: lifeline}, nil
}

// membership makes a new process a member.
func (g *group) membership() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: g.keeper.Process.Pid}
}

// signal reports whether any member was left to get it.
func (g *group) signal(s syscall.Signal) bool { return syscall.Kill(-g.keeper.Process.Pid, s) == nil }

// end asks every member to stop, and kills those that have not within stopTime.
func (g *group) end() {
	g.signal(syscall.SIGTERM)
	_ = g.keeper.Process.Kill() // it may have gone with the others
	_ = g.keeper.Wait()
	_ = g.lifeline.Close()
	deadline := time.Now().Add(stopTime)
	for g.signal(0) {
		if time.Now().After(deadline) {
			g.signal(syscall.SIGKILL)
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
