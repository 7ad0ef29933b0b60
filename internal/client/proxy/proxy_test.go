package proxy_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"approvalbot/internal/client/proxy"
	"approvalbot/internal/providers/acp"
	. "approvalbot/test/kit"
)

func run(stdin io.Reader, stdout io.Writer, stderr *os.File, args ...string) (status int, err error) {
	return proxy.Run(proxy.Command{Args: args, Proxy: acp.Agent().Proxy, Stdin: stdin, Stdout: stdout, Stderr: stderr})
}

func TestOutputAndStatusPassThrough(t *testing.T) {
	for script, want := range map[string]Result{
		"cat":                    {Stdout: "one\ntwo"},
		"cat; echo late; exit 7": {Status: 7, Stdout: "one\ntwolate\n"},
		"kill -s KILL $$":        {Status: 137},
	} {
		var out Buffer
		status := Must(run(strings.NewReader("one\ntwo"), &out, os.Stderr, "sh", "-c", script))
		Equal(t, script, Result{Status: status, Stdout: out.String()}, want)
	}
}

func TestAMissingAgentIsAnError(t *testing.T) {
	_, err := run(strings.NewReader(""), io.Discard, os.Stderr, "no-such-agent")
	Equal(t, "not found", errors.Is(err, exec.ErrNotFound), true)
}

func TestNoChildOutlivesTheAgent(t *testing.T) {
	t.Parallel()
	// Every process of the agent holds its stderr, so that pipe ends only when all of them have.
	stderr, agentsEnd, err := os.Pipe()
	Check(err)
	script := `trap '' TERM; (sleep 30; echo outlived >&2) & echo started >&2`
	Equal(t, "status", Must(run(strings.NewReader(""), io.Discard, agentsEnd, "sh", "-c", script)), 0)
	Check(agentsEnd.Close())
	Equal(t, "stderr", string(Must(io.ReadAll(stderr))), "started\n")
}

func TestAnAgentThatOutlastsItsInputIsStopped(t *testing.T) {
	t.Parallel()
	Slow(t, "waits for the agent's silence")
	Equal(t, "status", Must(run(strings.NewReader(""), io.Discard, os.Stderr, "sleep", "60")), 143)
}
