package payload_test

import (
	"testing"

	"approvalbot/internal/providers/codex/payload"
	"approvalbot/test/kit"
)

func TestOnlyAPurePatchWaitsForItsSecondCall(t *testing.T) {
	const patch = "\n*** Begin Patch\n*** Delete File: a\n*** End Patch\n"
	for command, isJudged := range map[string]bool{
		"apply_patch <<'EOF'" + patch + "EOF\n":           false,
		`apply_patch <<"PATCH"` + patch + "PATCH":         false,
		"apply_patch <<EOF" + patch + "EOF":               true,
		"apply_patch <<'EOF'; rm a" + patch + "EOF":       true,
		"rm a; apply_patch <<'EOF'" + patch + "EOF":       true,
		"apply_patch <<'EOF'" + patch + "EOF\nrm a":       true,
		"apply_patch <<'EOF'" + patch + "EOF\nrm a\nEOF":  true,
		"apply_patch <<'A'; rm 'B'" + patch + "A'; rm 'B": true,
		"apply_patch": true,
	} {
		in := kit.Must(payload.ReadCall(kit.Event("PreToolUse", `"tool_name":"Bash","tool_input":{"command":`+kit.JSON(command)+`}`)))
		kit.Equal(t, command, in.Action != nil, isJudged)
	}
}
