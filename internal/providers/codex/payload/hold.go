package payload

import (
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/wire"
)

// GuardKind is the kind of connection that carries a held call.
const GuardKind wire.Kind = "codex-guard"

// readingTools change no file, whatever their arguments.
var readingTools = []string{"update_plan", "view_image", "tool_search", "request_user_input", "list_mcp_resources", "read_mcp_resource"}

// ReadCall reads a tool call. Any other event needs nothing, and neither does a command
// that is only a patch: Codex sends that again as a patch, which is then judged and asked once.
func ReadCall(data []byte) (action.Input, error) {
	p, err := hookjson.ParseCall(Provider, data)
	if p == nil {
		return action.Input{}, err
	}
	if p.Tool == "Bash" && isOnlyPatch(p.Input.Get("command").Text()) {
		return action.Input{}, nil
	}
	in, err := readHook(p)
	if err == nil {
		in.Action.OnlyReads = slices.Contains(readingTools, p.Tool)
	}
	return in, err
}

// isOnlyPatch reports whether a command gives apply_patch a quoted here-document, and does nothing else.
func isOnlyPatch(command string) bool {
	first, rest, _ := strings.Cut(strings.TrimRight(command, "\n"), "\n")
	lines := strings.Split(rest, "\n")
	end := lines[len(lines)-1]
	isWord := end != "" && strings.Trim(end, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	opens := first == "apply_patch <<'"+end+"'" || first == `apply_patch <<"`+end+`"`
	return isWord && opens && slices.Index(lines, end) == len(lines)-1
}

// CallReply returns what the hook prints for a held call. Only silence releases one: Codex takes an allow for a failure.
func CallReply(_ action.Prompt, v action.Verdict) []byte {
	if v.Allows() {
		return nil
	}
	return hookjson.RefuseCall(v.Denial)
}
