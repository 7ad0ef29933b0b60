package telegram

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/fingerprint"
	"approvalbot/test/kit"
)

// served queues calls named for their session, and returns each with the second of
// its turn. A capital is a new card, - a closing edit, ! an awaited one, and x a notice.
func served(t *testing.T, p *pacer, chat int64, calls string) string {
	var mu sync.Mutex
	var waiting sync.WaitGroup
	var order []string
	start := time.Now()
	for _, name := range calls {
		waiting.Go(func() {
			kit.Check(p.wait(t.Context(), chat, cards.Message{
				Urgent:  unicode.IsUpper(name),
				Closing: name == '-' || name == '!',
				Awaited: name == '!',
				Session: fingerprint.Keyed{byte(name)},
			}))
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
		kit.Equal(t, "a group", served(t, newPacer(1), -1, "AAAAA"), "A0 A0 A0 A4 A7")
		kit.Equal(t, "closing edits alternate with cards", served(t, newPacer(1), 1, "AAAxAAA----"), "A0 A0 A0 -1 A2 -3 A4 -5 A6 -7 x8")
		kit.Equal(t, "awaited ones lead, but starve no card", served(t, newPacer(1), 1, "AAAAA-!!!!!"), "A0 A0 A0 !1 !2 !3 !4 A5 !6 A7 -8")
		p := newPacer(1)
		p.pause(1, &Fault{Kind: Limited, retryAfter: 7 * time.Second})
		kit.Equal(t, "another chat", served(t, p, 2, "A"), "A0")
		kit.Equal(t, "after retry_after", served(t, p, 1, "A"), "A7")
	})
}
