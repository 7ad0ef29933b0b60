package ledger

// ProlongCheck makes the finished check count as an hourly one that runs until end is called.
func (l *Ledger) ProlongCheck() (end func()) {
	done := make(chan struct{})
	l.check.done = done
	l.check.meanwhile = Checked
	return func() { close(done) }
}
