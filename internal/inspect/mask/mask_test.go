package mask_test

import (
	"slices"
	"testing"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/shell"
)

func TestCommand(t *testing.T) {
	const secret = "Plum52Lantern"
	for _, test := range []struct {
		command, want string
		hidesCode     bool
	}{
		{"mysql -p" + secret + " shop", "mysql -p• shop", false},
		{"mysql -p shop", "mysql -p shop", false},
		{"ssh -p 2222 host", "ssh -p 2222 host", false},
		{"curl -su ann:" + secret + " example.com", "curl -su ann:• example.com", false},
		{"ssh host 'redis-cli -a " + secret + " ping'", "ssh host 'redis-cli -a • ping'", false},
		{"echo " + secret + " | sudo -S ls", "echo • | sudo -S ls", false},
		{`redis-cli -a "$(cat key)"`, `redis-cli -a "$(cat key)"`, false},
		{"PASSWORD=" + secret + " make", "PASSWORD=• make", false},
		{"PASSWORD=" + secret + "; $PASSWORD", "PASSWORD=•; $PASSWORD", true},
		{"PASSWORD=" + secret + "; rm $PASSWORD", "PASSWORD=•; rm $PASSWORD", true},
	} {
		script, err := shell.Read(test.command)
		if err != nil {
			t.Fatalf("%q: %v", test.command, err)
		}
		masks := mask.Command(test.command, script)
		got := test.command
		for _, span := range slices.Backward(masks.Spans) {
			got = got[:span.Start] + "•" + got[span.End:]
		}
		if got != test.want || masks.HidesCode != test.hidesCode {
			t.Errorf("got %q (hides code: %t), want %q (%t)", got, masks.HidesCode, test.want, test.hidesCode)
		}
	}
}
