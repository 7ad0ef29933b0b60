package daemon

import (
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/providers/claude"
	codex "approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

// A route is the provider of one kind of connection.
type route struct {
	provider snapshot.Provider
	read     func(payload []byte, attended bool) (approval.Input, error)
	asks     func(payload []byte) bool // whether a payload that cannot be read was a request
	reply    func(*approval.Request, approval.Verdict) []byte
}

var routes = map[wire.Kind]route{
	wire.ClaudeHook: {claude.Provider, claude.Read, hookjson.Asks, claude.Reply},
	wire.CodexHook:  {codex.Provider, anywhere(codex.ReadHook), hookjson.Asks, codex.HookReply},
	wire.CodexApp:   {codex.Provider, anywhere(codex.ReadApp), always, codex.AppAnswer},
	wire.Exec:       {snapshot.Exec, anywhere(argv.Read), always, argv.Answer},
}

func anywhere(read func([]byte) (approval.Input, error)) func([]byte, bool) (approval.Input, error) {
	return func(payload []byte, _ bool) (approval.Input, error) { return read(payload) }
}

func always([]byte) bool { return true }

// Read reads a payload as the daemon would.
func Read(kind wire.Kind, payload []byte) (approval.Input, error) {
	return routes[kind].read(payload, false)
}
