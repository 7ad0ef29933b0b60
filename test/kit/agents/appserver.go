package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// An appServer is a private "codex app-server" that takes one call at a time.
type appServer struct {
	m        *Machine
	cmd      *exec.Cmd
	in       io.WriteCloser
	out      *json.Decoder
	stderr   strings.Builder
	watchdog *time.Timer
	lastID   int
}

func (m *Machine) startAppServer() *appServer {
	m.t.Helper()
	s := &appServer{m: m, cmd: m.command(m.agent("codex"), "app-server")}
	s.cmd.Stderr = &s.stderr
	s.cmd.WaitDelay = time.Second
	in, err := s.cmd.StdinPipe()
	m.must(err)
	out, err := s.cmd.StdoutPipe()
	m.must(err)
	s.in = in
	s.out = json.NewDecoder(out)
	m.must(s.cmd.Start())
	s.watchdog = time.AfterFunc(patience, func() { _ = s.cmd.Process.Kill() })
	m.t.Cleanup(s.stop)

	s.call("initialize", `{"clientInfo":{"name":"testkit","version":"1"}}`)
	_, err = fmt.Fprintln(in, `{"method":"initialized"}`)
	m.must(err)
	return s
}

func (s *appServer) call(method, paramsJSON string) (result json.RawMessage) {
	s.m.t.Helper()
	s.lastID++
	_, err := fmt.Fprintf(s.in, `{"id":%d,"method":%q,"params":%s}`+"\n", s.lastID, method, paramsJSON)
	for err == nil {
		var message struct {
			Method string          `json:"method"`
			Result json.RawMessage `json:"result"`
			Error  json.RawMessage `json:"error"`
		}
		err = s.out.Decode(&message)
		switch {
		case message.Error != nil:
			err = fmt.Errorf("refused: %s", message.Error)
		case err == nil && message.Method == "":
			return message.Result
		}
	}
	s.stop()
	s.m.t.Fatalf("codex app-server: %s: %v\n%s", method, err, &s.stderr)
	return nil
}

// stop lets the server exit by itself, and may be called again.
func (s *appServer) stop() {
	_ = s.in.Close()
	_ = s.cmd.Wait()
	s.watchdog.Stop()
}
