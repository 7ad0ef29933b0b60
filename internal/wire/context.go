package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"

	"approvalbot/internal/inspect/project"
)

// changedReason withdraws a request whose pins no longer hold.
const changedReason = "fingerprint_mismatch"

// errContextChanged means that a request must be asked anew.
var errContextChanged = errors.New("the request's context has changed")

// sendContext surveys the request, and returns what it has told the daemon.
func (c Call) sendContext(conn net.Conn) []byte {
	found := c.survey()
	out := bufio.NewWriter(conn)
	_ = Write(out, Update{ContextSize: len(found)}) // the answer decides
	_, _ = out.Write(found)
	_ = out.Flush()
	return found
}

func (c Call) survey() []byte {
	if c.Survey == nil {
		return nil
	}
	return c.Survey()
}

// confirm tells the daemon that all is as it was shown, or else withdraws the request and says why.
func (c Call) confirm(conn net.Conn, round int, sent []byte) (why error) {
	if c.Check != nil {
		why = c.Check()
	}
	if why == nil && !bytes.Equal(c.survey(), sent) {
		why = errContextChanged
	}
	update := Update{Confirmed: round}
	if why != nil {
		update = Update{Withdraw: changedReason}
	}
	_ = Write(conn, update) // a daemon that does not hear it allows nothing
	return why
}

// ReadContext receives the context that follows a request's payload.
func ReadContext(in *bufio.Reader) ([]byte, error) {
	update, err := Read[Update](in)
	if err != nil {
		return nil, err
	}
	return update.ReadContext(in)
}

// ReadContext receives the context that update announces.
func (update Update) ReadContext(in *bufio.Reader) ([]byte, error) {
	if update.Withdraw != "" || update.ContextSize < 0 || update.ContextSize > project.MaxReport {
		return nil, ErrGarbled
	}
	found := make([]byte, update.ContextSize)
	_, err := io.ReadFull(in, found)
	return found, err
}
