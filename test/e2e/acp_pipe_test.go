package e2e

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

// A pipedProcess is a program whose stdin and stdout a test holds, as an editor would.
type pipedProcess struct {
	*Process
	in  io.WriteCloser
	out *bufio.Reader
}

func spawnPiped(t testing.TB, cmd *exec.Cmd) pipedProcess {
	out, childsEnd, err := os.Pipe()
	Check(err)
	t.Cleanup(func() { _ = out.Close() })
	cmd.Stdout = childsEnd
	in := Must(cmd.StdinPipe())
	p := Spawn(t, cmd)
	Check(childsEnd.Close())
	return pipedProcess{Process: p, in: in, out: bufio.NewReader(out)}
}

func (p pipedProcess) line() string { return Must(p.out.ReadString('\n')) }

// askingAgent makes one request, and prints the answer that it gets on stderr.
func askingAgent(b *Bot, call string) *exec.Cmd {
	options := `[{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}]`
	request := `{"id":0,"method":"session/request_permission","params":{"sessionId":"s1","options":` + options + `,"toolCall":` + call + "}}\n"
	return b.Command("acp", "--", "sh", "-c", `cat "$0"; head -n 1 >&2`, Write(b.Home+"/request", request))
}

const makeCall = `{"toolCallId":"c1","kind":"execute","rawInput":{"command":"make"}}`

func TestTheProxyFindsADaemonThatStartsLater(t *testing.T) {
	t.Parallel()
	b := New(t)
	proxy := spawnPiped(t, askingAgent(b, makeCall))
	Contains(t, proxy.line(), "session/request_permission")
	b.Serve()
	b.Tap(b.Card("ACP agent wants to run a command"), "Allow once")
	Equal(t, "the agent", proxy.Wait(), Result{Stderr: `{"jsonrpc":"2.0","id":0,"result":{"outcome":{"outcome":"selected","optionId":"yes"}}}` + "\n"})
	Contains(t, b.Run("audit", "log").Stdout, "acp")
}

func TestTheProxyLeavesToTheEditorWhatTheDaemonRefuses(t *testing.T) {
	t.Parallel()
	oversized := `{"toolCallId":"c1","title":"` + strings.Repeat("x", wire.MaxPayload) + `"}`
	for name, call := range map[string]string{
		"too large":          oversized,
		"a name given twice": `{"toolCallId":"c1","kind":"execute","rawInput":{"command":"ls","command":"make"}}`,
	} {
		b := New(t)
		b.Serve()
		proxy := spawnPiped(t, askingAgent(b, call))
		proxy.line()
		proxy.Await("approvalbot: left to the editor: ")
		Must(io.WriteString(proxy.in, `{"id":0,"result":"the editor's"}`+"\n"))
		Contains(t, proxy.Wait().Stderr, "the editor's")
		Lacks(t, b.Transcript(), "Allow")
		Eventually(t, name+": both rows", func() bool { return len(b.Rows()) == 2 })
	}
}

func TestSignalsReachTheAgent(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGUSR1} {
		proxy := spawnPiped(t, New(t).Command("acp", "--", "sh", "-c", `trap 'echo bye; exit 9' TERM USR1; sleep 60 & echo up; wait`))
		proxy.line()
		proxy.Signal(signal)
		Equal(t, "status after "+signal.String(), proxy.Wait().Status, 9)
		Equal(t, "last words", proxy.line(), "bye\n")
	}
}

func TestAKilledProxyTakesItsAgentAlong(t *testing.T) {
	t.Parallel()
	// The agent's processes all hold this pipe, so it ends only when they have.
	stderr, agentsEnd, err := os.Pipe()
	Check(err)
	cmd := New(t).Command("acp", "--", "sh", "-c", `trap '' TERM; (sleep 30; echo outlived >&2) & echo up; wait`)
	cmd.Stderr = agentsEnd
	proxy := spawnPiped(t, cmd)
	Check(agentsEnd.Close())
	proxy.line()
	proxy.Signal(syscall.SIGKILL)
	Equal(t, "stderr", string(Must(io.ReadAll(stderr))), "")
}

func TestTheProxyExplainsAMissingAgent(t *testing.T) {
	t.Parallel()
	b := New(t)
	missing := b.Run("acp", "--", "no-such-agent")
	Equal(t, "status", missing.Status, 127)
	Contains(t, missing.Stderr, "full path")
	Contains(t, b.Run("acp").Stderr, "approvalbot acp -- gemini --acp")
}

// echo returns a round trip of a line through a program that repeats its input.
func echo(b *testing.B, p pipedProcess, line []byte) func() {
	back := make([]byte, len(line))
	return func() {
		go func() { Must(p.in.Write(line)) }()
		Must(io.ReadFull(p.out, back))
		if !bytes.Equal(back, line) {
			b.Fatal("the line came back changed")
		}
	}
}

// BenchmarkACP sends a line to cat and back, so the proxy handles it twice.
func BenchmarkACP(b *testing.B) {
	bot := Start(b)
	for _, size := range []struct {
		name  string
		bytes int
	}{{"200 bytes", 60}, {"50 MB", 50e6}} {
		b.Run(size.name, func(b *testing.B) {
			line := []byte(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s1","update":` +
				`{"sessionUpdate":"agent_message_chunk","content":{"text":"` + strings.Repeat("x", size.bytes) + "\"}}}}\n")
			proxy := spawnPiped(b, bot.Command("acp", "--", "cat"))
			direct := echo(b, spawnPiped(b, exec.Command("cat")), line)
			proxied := echo(b, proxy, line)
			proxied() // so that its start is not timed
			Compare(b, func() { time.Sleep(100 * time.Microsecond) }, direct, proxied)
			b.ReportMetric(memoryMiB(b, proxy.Process, "VmHWM"), "peak-MiB")
		})
	}
}
