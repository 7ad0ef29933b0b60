package approval

import (
	"testing"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
)

func TestAPanicInOneEffectLosesNoOther(t *testing.T) {
	b := &Broker{Options: Options{WallClock: time.Now, Log: zerolog.Nop()}}
	released := false
	e := &entry{request: &Request{}, face: &cards.Face{}, asker: t.Context(), session: &session{host: &host{}}}
	e.settle = func() { panic("while it is settled") }
	e.release = func() { released = true }
	b.report(e, ask.Ended{Why: action.Cancelled})
	if !released {
		t.Fatal("the request was never released")
	}
}
