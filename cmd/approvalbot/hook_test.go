package main

import (
	"strings"
	"testing"

	"approvalbot/internal/client/hook"
	"approvalbot/test/kit"
)

func TestAPanicRefusesOnlyUnderTheGuard(t *testing.T) {
	for guards, want := range map[bool]int{true: 2, false: 0} {
		var stderr strings.Builder
		kit.Equal(t, "status", hookStatus(&stderr, guards, func() error { panic("request text") }), want)
		kit.Equal(t, "it has no reply", strings.Contains(stderr.String(), hook.ErrNoReply.Error()), guards)
		kit.Contains(t, stderr.String(), "an internal error")
		kit.Lacks(t, stderr.String(), "request text")
	}
}
