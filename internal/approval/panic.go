package approval

import "runtime/debug"

// contained runs a step of a's work. If it panics, a gets no decision, unless it
// has one already, and every other request goes on.
func (b *Broker) contained(a *ask, step func()) {
	defer func() {
		if recover() == nil {
			return
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.abandon(a)
	}()
	step()
}

// containLocked, deferred, does the same in a function that runs under the lock.
func (b *Broker) containLocked(a *ask) {
	if recover() != nil {
		b.abandon(a)
	}
}

// survive, deferred, ends a panic in work that belongs to no request.
func (b *Broker) survive() {
	if recover() != nil {
		b.logPanic()
	}
}

func (b *Broker) abandon(a *ask) {
	if !a.isSettled() {
		b.refuse(a, "an internal error; please report this")
	}
	b.logPanic()
}

// logPanic logs a panic's stack, but not its value, which could hold request text.
func (b *Broker) logPanic() {
	b.Log.Error().Str("stack", string(debug.Stack())).Msg("a panic was contained; please report this")
}
