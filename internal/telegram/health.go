package telegram

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
)

// rivalMemory is how long a 409 counts. Two pollers take turns, so a good poll
// does not show that the other has gone.
const rivalMemory = 6 * pollTime

// A Problem is a fault that still stands.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"` // the cause and the fix
}

type health struct {
	log zerolog.Logger

	mu       sync.Mutex
	lastPoll time.Time
	poll     *Fault
	rival    time.Time
	chats    map[int64]*Fault
}

func (h *health) polled() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.poll != nil {
		h.log.Info().Msg("polling works again")
	}
	h.lastPoll = time.Now()
	h.poll = nil
}

func (h *health) pollFailed(f *Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if f.Kind != Rival {
		h.report(h.poll, f)
		h.poll = f
		return
	}
	if time.Since(h.rival) > rivalMemory {
		h.report(nil, f)
	}
	h.rival = time.Now()
}

// sent records how the last call to a chat went.
func (h *health) sent(chat int64, f *Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if f == nil {
		delete(h.chats, chat)
		return
	}
	h.report(h.chats[chat], f)
	if h.chats == nil {
		h.chats = map[int64]*Fault{}
	}
	h.chats[chat] = f
}

// report logs a fault once, not each time it repeats.
func (h *health) report(previous, f *Fault) {
	if previous == nil || previous.Kind != f.Kind {
		h.log.Error().Str("fault", string(f.Kind)).Msg(f.Error())
	}
}

// Health returns when the last good poll ended, and the faults that stand.
func (c *Client) Health() (lastPoll time.Time, problems []Problem) {
	h := &c.health
	h.mu.Lock()
	defer h.mu.Unlock()
	faults := slices.Collect(maps.Values(h.chats))
	if h.poll != nil {
		faults = append(faults, h.poll)
	}
	if time.Since(h.rival) <= rivalMemory {
		faults = append(faults, &Fault{Kind: Rival})
	}
	for _, f := range faults {
		problems = append(problems, Problem{Code: string(f.Kind), Message: f.Error()})
	}
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Message, b.Message) })
	return h.lastPoll, slices.Compact(problems)
}
