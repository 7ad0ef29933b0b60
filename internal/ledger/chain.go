package ledger

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/fingerprint"
)

const headName = "audit.head"

// Values of chain_prev that are no row's MAC.
var (
	noMAC    = strings.Repeat("0", 64) // before the first row, and in chain_mac while it is computed
	lostHead = strings.Repeat("f", 64) // the head was missing, so rows before this one may have been cut
)

var macField = []byte(`"chain_mac":"`)

// A head records the ends of the chain outside the ledger, so that a cut shows.
type head struct {
	First, Last int64 // chain_seq of the oldest row kept, and of the newest
	MAC         string
}

// headFormat has one length for all values, so one write replaces the file.
const headFormat = "1 %019d %019d %64s"

func (h head) encode(key fingerprint.Key) []byte {
	body := fmt.Appendf(nil, headFormat, h.First, h.Last, h.MAC)
	mac := key.Sum("head", body)
	return fmt.Appendf(body, " %x\n", mac[:])
}

// advance moves the head on to the next row.
func (h *head) advance(mac string) {
	h.Last++
	h.MAC = mac
}

func decodeHead(key fingerprint.Key, text []byte) (h head, ok bool) {
	_, err := fmt.Sscanf(string(text), "1 %d %d %s", &h.First, &h.Last, &h.MAC)
	return h, err == nil && bytes.Equal(bytes.TrimSpace(text), bytes.TrimSpace(h.encode(key)))
}

func (l *Ledger) saveHead() error {
	_, err := l.files.head.WriteAt(l.head.encode(l.key), 0)
	return err
}

// seal returns the line for the row that follows h, and its MAC.
func seal(key fingerprint.Key, row Row, h head) (line []byte, mac string, err error) {
	row.ChainMAC = noMAC
	row.ChainPrev = h.MAC
	row.ChainSeq = h.Last + 1
	if line, err = json.Marshal(&row); err != nil {
		return nil, "", err
	}
	sum := key.Sum("row", line)
	mac = hex.EncodeToString(sum[:])
	copy(line[bytes.Index(line, macField)+len(macField):], mac)
	return append(line, '\n'), mac, nil
}

// A link is the part of a row that the chain needs.
type link struct {
	MAC, Prev string
	Seq       int64
	line      []byte
}

// Authentic reports whether a line, without its ending, was written under key.
func Authentic(key fingerprint.Key, line []byte) bool {
	_, ok := authentic(key, line)
	return ok
}

func authentic(key fingerprint.Key, line []byte) (link, bool) {
	return (&authenticator{key: key}).link(line)
}

// An authenticator checks one line at a time, and reuses its memory.
type authenticator struct {
	key     fingerprint.Key
	blanked []byte // the line as it was when its MAC was computed
}

// link returns the link of a line that was written under the key. Such a line is as seal made it, so it needs no parser.
func (a *authenticator) link(line []byte) (link, bool) {
	_, fields, _ := bytes.Cut(line, macField)
	if len(fields) < len(noMAC) {
		return link{}, false
	}
	mac, rest := string(fields[:len(noMAC)]), fields[len(noMAC):]
	a.blanked = append(a.blanked[:0], line...)
	copy(a.blanked[len(line)-len(fields):], noMAC)
	sum := a.key.Sum("row", a.blanked)
	if !fingerprint.SameToken(hex.EncodeToString(sum[:]), mac) {
		return link{}, false
	}
	prev, rest, _ := bytes.Cut(bytes.TrimPrefix(rest, []byte(`","chain_prev":"`)), []byte(`","chain_seq":`))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	seq, err := strconv.ParseInt(string(digits), 10, 64)
	return link{MAC: mac, Prev: string(prev), Seq: seq, line: line}, err == nil
}

// newest returns the latest authentic row in the end of a file.
func newest(key fingerprint.Key, end []byte) (last link) {
	for line := range bytes.Lines(end) {
		if l, ok := authentic(key, bytes.TrimSpace(line)); ok && l.Seq > last.Seq {
			last = l
		}
	}
	return last
}

// resume finds where the chain stands. If rows were cut while the ledger was
// closed, it goes on from the head, which leaves the gap for Verify to find.
func (l *Ledger) resume(end []byte) error {
	segments, err := listSegments(l.files.dir)
	if err != nil {
		return err
	}
	last := newest(l.key, end)
	if last.Seq == 0 && len(segments) > 0 {
		if last, err = l.newestIn(segments[len(segments)-1]); err != nil {
			return err
		}
	}
	text, err := tail(l.files.head)
	if err != nil {
		return err
	}
	stored, ok := decodeHead(l.key, text)
	switch {
	case ok && stored.Last >= l.head.Last:
		l.head = stored
	case l.head.First > 0: // this process knows better than the file
		l.headMended = l.headMended || !ok
	default:
		l.head = head{First: 1, Last: last.Seq, MAC: lostHead}
	}
	l.headLost = l.headLost || l.head.MAC == lostHead
	if last.Seq > l.head.Last {
		if err := l.catchUp(segments); err != nil {
			return err
		}
	}
	if ok && l.head == stored {
		return nil
	}
	if err := l.saveHead(); err != nil {
		return err
	}
	if err := l.files.head.Truncate(int64(len(l.head.encode(l.key)))); err != nil {
		return err
	}
	return l.files.head.Sync()
}

// catchUp moves a head that lags, link by link. A row of another branch of the
// chain never moves it, so a restart mends nothing.
func (l *Ledger) catchUp(segments []segment) (err error) {
	var r Reader
	defer r.Close()
	if err := r.add(l.files.dir, activeName); err != nil {
		return err
	}
	for _, s := range slices.Backward(segments) {
		last, err := l.newestIn(s)
		if err != nil {
			return err
		}
		if last.Seq > 0 && last.Seq <= l.head.Last {
			break
		}
		if err := r.add(l.files.dir, s.name()); err != nil {
			return err
		}
	}
	for _, part := range slices.Backward(r.Parts) {
		for _, line := range part.Lines(&err) {
			if !bytes.Contains(line, []byte(l.head.MAC)) {
				continue
			}
			next, ok := authentic(l.key, line)
			follows := next.Prev == l.head.MAC && next.Seq == l.head.Last+1
			if ok && follows {
				l.head.advance(next.MAC)
			}
		}
	}
	return err
}
