package hookfile

import (
	"fmt"
	"strings"
	"testing"

	"approvalbot/test/kit"
)

func TestGuardFault(t *testing.T) {
	const sound = `{"hooks":[{"type":"command","command":"approvalbot hook sample --guard","timeout":86460,"onFailure":"block"}]}`
	f, _ := installed(t)
	fault := func(groups string) string {
		entries := kit.Must(f.edit([]byte(`{"hooks":{"PreToolUse":[`+groups+`]}}`), nil)).found
		return fmt.Sprint(f.GuardFault(entries, 900))
	}
	kit.Equal(t, "a sound guard", fault(sound), "<nil>")
	for _, c := range []struct{ old, with, want string }{
		{" --guard", "", "is missing"},
		{"approvalbot", "approvalbot-gone", "is missing"},
		{"--guard", "--guard >/dev/null", "cut off"},
		{"{", `{"matcher":"Bash",`, "matcher"},
		{"{", group("approvalbot hook sample") + ",{", "twice"},
		{"86460", `86460,"if":"Bash(rm *)"`, `"if"`},
		{"86460", `86460,"async":true`, "async"},
		{"86460", "900", "after 900s"},
		{`"timeout":86460,`, "", "after 600s"},
		{"block", "continue", "onFailure"},
	} {
		kit.Contains(t, fault(strings.Replace(sound, c.old, c.with, 1)), c.want)
	}
	f.GuardEvents = []string{"ConfigChange"}
	kit.Contains(t, fault(sound), "lacks its hook on ConfigChange")
}
