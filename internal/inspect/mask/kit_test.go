package mask_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/shell"
)

// masksOf masks a command as a card does, whether or not it parses.
func masksOf(command string) mask.Masks {
	script, _ := shell.Read(command)
	return mask.Command(command, script)
}

// shown returns a command with • for each mask.
func shown(command string) (text string, hidesCode bool) {
	masks := masksOf(command)
	for _, span := range slices.Backward(masks.Spans) {
		command = command[:span.Start] + "•" + command[span.End:]
	}
	return command, masks.HidesCode
}

// checkMasks puts a secret in the place of each •, and wants that hidden, no more, and Allow kept.
func checkMasks(t *testing.T, secret string, commands ...string) {
	t.Helper()
	for _, want := range commands {
		got, hidesCode := shown(strings.ReplaceAll(want, "•", secret))
		if got != want || hidesCode {
			t.Errorf("got %q (hides code: %t), want %q", got, hidesCode, want)
		}
	}
}
