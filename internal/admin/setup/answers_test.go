package setup

import (
	"testing"
	"time"

	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
	"approvalbot/test/kit"
)

func TestParseDelay(t *testing.T) {
	settings := config.Settings{Timeout: time.Minute, Delay: time.Hour}
	for _, c := range []struct {
		answer  string
		want    time.Duration
		refused bool
	}{
		{answer: "20s", want: 20 * time.Second},
		{answer: "1h", want: time.Hour},
		{answer: "1m", refused: true},
		{answer: "soon", refused: true},
	} {
		got, err := parseDelay(c.answer, settings)
		kit.Equal(t, c.answer, got, c.want)
		kit.Equal(t, c.answer+" refused", err != nil, c.refused)
	}
}

func TestChangeRoster(t *testing.T) {
	roster := operators.Roster{DataDir: kit.TempDir(t)}
	for _, step := range []struct {
		verb, list, want string
		refused          bool
	}{
		{verb: "add", list: "1,2", want: "1 2"},
		{verb: "remove", list: "1", want: "2"},
		{verb: "remove", list: "3", want: "2", refused: true},
		{verb: "add", list: "me", want: "2", refused: true},
		{verb: "drop", list: "2", want: "2", refused: true},
	} {
		what := step.verb + " " + step.list
		kit.Equal(t, what+" refused", changeRoster(roster, step.verb, step.list) != nil, step.refused)
		kit.Equal(t, what, operators.Format(kit.Must(roster.IDs()), " "), step.want)
	}
}
