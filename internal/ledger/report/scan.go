package report

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"

	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/ledger"
)

// A kind is the labels of an answered row. Rows that agree in all of them share one.
type kind struct {
	labels [labelCount]string
	mega   bool
}

const (
	actionLabel = iota
	decisionLabel
	reasonLabel
	providerLabel
	toolLabel
	ruleLabel
	outcomeLabel
	modeLabel
	labelCount
)

// A record is what the report needs of one row. References are kept only as
// hashes, so none can be printed.
type record struct {
	kind                     *kind // nil for an asked row
	dedup, approval, session uint64
	asked                    int64 // Unix milliseconds, or zero
	latency, delay           int64 // or negative
}

// A batch is a run of whole lines on its way through a worker.
type batch struct {
	text      []byte
	records   []record
	malformed int
	parsed    chan struct{}
}

// scan parses on every core, and calls take for each batch in the ledger's order.
func scan(r *ledger.Reader, take func(*batch)) error {
	workers, seed := min(runtime.GOMAXPROCS(0), 8), maphash.MakeSeed()
	free, work, ordered := make(chan *batch, 3*workers), make(chan *batch, 3*workers), make(chan *batch, 3*workers)
	for range cap(free) {
		free <- &batch{parsed: make(chan struct{}, 1)}
	}
	for range workers {
		go func() {
			p := parser{seed: seed, kinds: map[string]*kind{}}
			for b := range work {
				p.batch(b)
				b.parsed <- struct{}{}
			}
		}()
	}
	var err error
	go func() {
		for _, part := range r.Parts {
			err = errors.Join(err, cut(part.Text(), free, func(b *batch) { work <- b; ordered <- b }))
		}
		close(work)
		close(ordered)
	}()
	for b := range ordered {
		<-b.parsed
		take(b)
		free <- b
	}
	return err
}

// cut fills batches with whole lines. Of a line that is too long, it passes on the start.
func cut(text io.Reader, free chan *batch, emit func(*batch)) error {
	var rest []byte
	for skipping := false; ; {
		b := <-free
		buffer := slices.Grow(b.text[:0], ledger.MaxLine)[:ledger.MaxLine]
		kept := copy(buffer, rest)
		n, err := io.ReadFull(text, buffer[kept:])
		buffer = buffer[:kept+n]
		if skipping {
			_, after, found := bytes.Cut(buffer, []byte("\n"))
			buffer, skipping = buffer[:copy(buffer, after)], !found
		}
		end := bytes.LastIndexByte(buffer, '\n') + 1
		if err != nil || end == 0 && len(buffer) == ledger.MaxLine {
			end, skipping = len(buffer), true
		}
		b.text, rest = buffer[:end], append(rest[:0], buffer[end:]...)
		emit(b)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

type parser struct {
	json  fastjson.Parser
	seed  maphash.Seed
	kinds map[string]*kind
	key   []byte
}

func (p *parser) batch(b *batch) {
	b.records, b.malformed = b.records[:0], 0
	for line := range bytes.Lines(b.text) {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		row, err := p.json.ParseBytes(line)
		// fastjson does not look inside strings, so a line with anything unusual in it is checked in full.
		if err != nil || row.Type() != fastjson.TypeObject || !plain(line) && !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
			b.malformed++
		} else if r, ok := p.record(row.GetObject(), line); ok {
			b.records = append(b.records, r)
		}
	}
}

// plain reports whether a line is printable ASCII with no escapes.
func plain(line []byte) bool {
	const spaces, tops = 0x2020202020202020, 0x8080808080808080
	var odd uint64
	rest := line
	for le := binary.LittleEndian; len(rest) >= 32; rest = rest[32:] {
		a, b, c, d := le.Uint64(rest), le.Uint64(rest[8:]), le.Uint64(rest[16:]), le.Uint64(rest[24:])
		odd |= a | b | c | d | (a - spaces) | (b - spaces) | (c - spaces) | (d - spaces)
	}
	return odd&tops == 0 && bytes.IndexByte(line, '\\') < 0 && !bytes.ContainsFunc(rest, func(r rune) bool { return r < ' ' || r > '~' })
}

func (p *parser) record(row *fastjson.Object, line []byte) (r record, ok bool) {
	var labels [labelCount][]byte
	var event []byte
	var segments int64
	r.latency, r.delay = -1, -1
	row.Visit(func(key []byte, v *fastjson.Value) {
		switch string(key) {
		case "event":
			event = v.GetStringBytes()
		case "dedup":
			r.dedup = p.hash(v)
		case "approval_ref":
			r.approval = p.hash(v)
		case "session_ref":
			r.session = p.hash(v)
		case "asked_at":
			var t time.Time
			if t.UnmarshalText(v.GetStringBytes()) == nil {
				r.asked = t.UnixMilli()
			}
		case "latency_ms":
			r.latency = count(v)
		case "display_delay_ms":
			r.delay = count(v)
		case "segments":
			segments = count(v)
		default:
			if i := labelIndex(key); i >= 0 {
				labels[i] = v.GetStringBytes()
			}
		}
	})
	if r.dedup == 0 {
		r.dedup = maphash.Bytes(p.seed, line)
	}
	if r.approval == 0 {
		r.approval = r.dedup
	}
	if string(event) == ledger.Answered {
		r.kind = p.kind(labels, segments >= risk.MegaChainSegments)
	}
	return r, r.kind != nil || string(event) == ledger.Asked
}

func labelIndex(key []byte) int {
	switch string(key) {
	case "action":
		return actionLabel
	case "decision":
		return decisionLabel
	case "reason":
		return reasonLabel
	case "provider":
		return providerLabel
	case "tool":
		return toolLabel
	case "rule":
		return ruleLabel
	case "outcome":
		return outcomeLabel
	case "mode":
		return modeLabel
	}
	return -1
}

func (p *parser) hash(v *fastjson.Value) uint64 {
	if text := v.GetStringBytes(); len(text) > 0 {
		return maphash.Bytes(p.seed, text)
	}
	return 0
}

func count(v *fastjson.Value) int64 {
	if v.Type() != fastjson.TypeNumber {
		return -1
	}
	n, err := v.Int64()
	if err != nil {
		return -1
	}
	return n
}

func (p *parser) kind(labels [labelCount][]byte, mega bool) *kind {
	p.key = strconv.AppendBool(p.key[:0], mega)
	for _, label := range labels {
		if len(label) > maxLabel {
			label = nil
		}
		p.key = append(append(p.key, byte(len(label))), label...)
	}
	k := p.kinds[string(p.key)]
	if k == nil {
		k = &kind{mega: mega}
		for i, label := range labels {
			k.labels[i] = Label(string(label))
		}
		p.kinds[string(p.key)] = k
	}
	return k
}

const maxLabel = 96

// Label returns a label that is safe to print, or "" if it is not well formed.
// One that is shaped like a reference is reported as "other".
func Label(text string) string {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	if text == "" || len(text) > maxLabel || strings.Trim(text, alphanumeric+"_.:-") != "" || !strings.Contains(alphanumeric, text[:1]) {
		return ""
	}
	if len(text)-len(strings.TrimRight(text, "0123456789abcdef")) >= 64 {
		return "other"
	}
	return text
}
