package agents

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// endTree kills pid and its descendants, which include hooks in sessions of
// their own. It does nothing unless pid's command line names this Machine's
// directory, so a reused pid is left alone.
func (m *Machine) endTree(pid int) {
	out, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "args=").Output()
	if err != nil {
		m.t.Errorf("listing processes to end %d: %v; install ps (procps)", pid, err)
		return
	}
	var doomed []int
	children := make(map[int][]int)
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		id, idErr := strconv.Atoi(fields[0])
		parent, parentErr := strconv.Atoi(fields[1])
		if idErr != nil || parentErr != nil {
			continue
		}
		children[parent] = append(children[parent], id)
		if id == pid && strings.Contains(line, m.root+"/") {
			doomed = append(doomed, id)
		}
	}
	for i := 0; i < len(doomed); i++ {
		_ = syscall.Kill(doomed[i], syscall.SIGKILL) // it may have exited since
		doomed = append(doomed, children[doomed[i]]...)
	}
}
