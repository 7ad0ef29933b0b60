package report

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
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
	scopeLabel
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

// A parser turns lines into records. Each worker has its own.
type parser struct {
	json  fastjson.Parser
	seed  maphash.Seed
	kinds map[string]*kind
	key   []byte
}

func (p *parser) batch(b *batch) {
	b.records = b.records[:0]
	b.malformed = 0
	for line := range bytes.Lines(b.text) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		row := p.object(line)
		if row == nil {
			b.malformed++
			continue
		}
		if r, ok := p.record(row, line); ok {
			b.records = append(b.records, r)
		}
	}
}

// object returns nil unless the line is one JSON object. The next call reuses the result.
func (p *parser) object(line []byte) *fastjson.Object {
	value, err := p.json.ParseBytes(line)
	if err != nil {
		return nil
	}
	// fastjson does not look inside strings, so a line with anything unusual in it is checked in full.
	if !plain(line) && !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	return value.GetObject()
}

// plain reports whether a line is printable ASCII with no escapes. It tests eight bytes
// at a time: a byte outside that range has its top bit set, or gains it when a space is subtracted.
func plain(line []byte) bool {
	const spaces = 0x2020202020202020
	const topBits = 0x8080808080808080
	var odd uint64
	rest := line
	for le := binary.LittleEndian; len(rest) >= 32; rest = rest[32:] {
		a, b, c, d := le.Uint64(rest), le.Uint64(rest[8:]), le.Uint64(rest[16:]), le.Uint64(rest[24:])
		odd |= a | b | c | d | (a - spaces) | (b - spaces) | (c - spaces) | (d - spaces)
	}
	if odd&topBits != 0 || bytes.IndexByte(line, '\\') >= 0 {
		return false
	}
	return !bytes.ContainsFunc(rest, func(r rune) bool { return r < ' ' || r > '~' })
}

func (p *parser) record(row *fastjson.Object, line []byte) (r record, ok bool) {
	var labels [labelCount][]byte
	var event []byte
	var segments int64
	r = record{latency: -1, delay: -1}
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
	case "scope":
		return scopeLabel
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
	if text == "" || len(text) > maxLabel {
		return ""
	}
	wellFormed := strings.Contains(alphanumeric, text[:1]) && strings.Trim(text, alphanumeric+"_.:-") == ""
	if !wellFormed {
		return ""
	}
	trailingHex := len(text) - len(strings.TrimRight(text, "0123456789abcdef"))
	if trailingHex >= 64 {
		return "other"
	}
	return text
}
