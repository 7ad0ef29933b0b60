package payload_test

import (
	"testing"

	"approvalbot/internal/providers/codex/payload"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func TestARepeatMayDifferOnlyInProse(t *testing.T) {
	hook := func(members string) string {
		return string(requests.Bare(payload.ReadHook(Tool("Bash", `{"command":"make"`+members+`}`))).Repeat)
	}
	app := func(members string) string {
		return string(Must(readApp("item/commandExecution/requestApproval", `{"command":"make"`+members+`}`)).Action.Repeat)
	}
	const network = `,"networkApprovalContext":{"host":"a.test"}`
	for _, c := range []struct {
		repeat        func(string) string
		first, second string
		same          bool
	}{
		{hook, `,"description":"Build"`, `,"description":"Build again"`, true},
		{hook, `,"description":"Build"`, ``, true},
		{hook, ``, `,"description":"network-access a.test"`, false},
		{hook, `,"description":"network-access a.test"`, `,"description":"network-access b.test"`, false},
		{app, `,"reason":"Build"`, `,"reason":"Build again"`, true},
		{app, ``, network, false},
		{app, network + `,"reason":"a"`, network + `,"reason":"b"`, false},
		{app, ``, `,"additionalPermissions":{"network":{"enabled":true}}`, false},
	} {
		Equal(t, c.first+" then "+c.second, c.repeat(c.first) == c.repeat(c.second), c.same)
	}
}
