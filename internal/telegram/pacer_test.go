package telegram

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/approval"
	"approvalbot/internal/fingerprint"
	"approvalbot/test/kit"
)

// served queues calls named for their session, a capital for a new card, and
// returns each with the second of its turn.
func served(t *testing.T, p *pacer, chat int64, calls string) string {
	var mu sync.Mutex
	var waiting sync.WaitGroup
	var order []string
	start := time.Now()
	for _, name := range calls {
		waiting.Go(func() {
			kit.Check(p.wait(t.Context(), chat, approval.Message{Urgent: name < 'a', Session: fingerprint.Keyed{byte(name) | 0x20}}))
			mu.Lock()
			defer mu.Unlock()
			order = append(order, fmt.Sprintf("%c%.0f", name, time.Since(start).Seconds()))
		})
		synctest.Wait()
	}
	waiting.Wait()
	return strings.Join(order, " ")
}

func TestPacing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kit.Equal(t, "cards first, sessions in turn", served(t, newPacer(1), 1, "AAAxAAABC"), "A0 A0 A0 A1 B2 C3 A4 A5 x6")
		kit.Equal(t, "a group", served(t, newPacer(1), -1, "AAAAA"), "A0 A0 A0 A3 A6")
		p := newPacer(1)
		p.pause(1, 7*time.Second)
		kit.Equal(t, "another chat", served(t, p, 2, "A"), "A0")
		kit.Equal(t, "after retry_after", served(t, p, 1, "A"), "A7")
	})
}
