package telegram

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"approvalbot/internal/approval/routing"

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

// A destination is a chat, or one topic of it.
type destination struct {
	chat  int64
	topic int
}

func (d destination) String() string {
	if d.topic == 0 {
		return fmt.Sprintf("chat %d", d.chat)
	}
	return fmt.Sprintf("chat %d, topic %d", d.chat, d.topic)
}

type health struct {
	log zerolog.Logger

	mu        sync.Mutex
	lastPoll  time.Time
	poll      *Fault
	rival     time.Time
	chats     map[destination]*Fault
	inUse     func(routing.Audience) bool // nil until the client listens
	recovered func()                      // likewise
}

func (h *health) polled() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.poll != nil {
		h.log.Info().Msg("polling works again")
		h.tellRecovery()
	}
	if h.poll != nil && h.poll.Kind == Unreachable { // the sends that failed in the same outage say nothing more
		maps.DeleteFunc(h.chats, func(_ destination, f *Fault) bool { return f.Kind == Unreachable })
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

// sent records how the last call to a destination went.
func (h *health) sent(to destination, f *Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	previous := h.chats[to]
	if f == nil {
		if previous != nil && previous.Kind != Altered && previous.Kind != Rejected { // those concern one message
			h.tellRecovery()
		}
		delete(h.chats, to)
		return
	}
	h.report(previous, f)
	if h.chats == nil {
		h.chats = map[destination]*Fault{}
	}
	h.chats[to] = f
}

// report logs a fault once, not each time it repeats.
func (h *health) report(previous, f *Fault) {
	if previous == nil || previous.Kind != f.Kind || previous.advice != f.advice {
		h.log.Error().Str("fault", string(f.Kind)).Msg(f.Error())
	}
}

// watch has the faults of a chat or topic stand only while inUse reports it, and
// has recovered called whenever polls or a chat's calls work again.
func (h *health) watch(inUse func(routing.Audience) bool, recovered func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.inUse = inUse
	h.recovered = recovered
}

func (h *health) tellRecovery() {
	if h.recovered != nil {
		go h.recovered() // outside the lock
	}
}

func (h *health) failingChats() (chats map[destination]*Fault, inUse func(routing.Audience) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.chats), h.inUse
}

// forgetUnused drops the faults that no later send could clear. It asks outside the lock, since that reads a file.
func (h *health) forgetUnused() {
	chats, inUse := h.failingChats()
	for to := range chats {
		if inUse != nil && !inUse(routing.Audience{Chat: to.chat, Topic: to.topic}) {
			h.sent(to, nil)
		}
	}
}

// Health returns when the last good poll ended, and the faults that stand.
func (c *Client) Health() (lastPoll time.Time, problems []Problem) {
	c.health.forgetUnused()
	return c.health.state()
}

func (h *health) state() (lastPoll time.Time, problems []Problem) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for to, f := range h.chats {
		problem := f.problem()
		if f.advice != "" {
			problem.Message = fmt.Sprintf("in %v, %s", to, problem.Message)
		}
		problems = append(problems, problem)
	}
	if h.poll != nil {
		problems = append(problems, h.poll.problem())
	}
	if time.Since(h.rival) <= rivalMemory {
		problems = append(problems, (&Fault{Kind: Rival}).problem())
	}
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Message, b.Message) })
	return h.lastPoll, slices.Compact(problems)
}

func (f *Fault) problem() Problem { return Problem{Code: string(f.Kind), Message: f.Error()} }
