package report

import (
	"bytes"
	"encoding/binary"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"
)

// A Row is what the report and the history read of a line, which anyone may have
// written. What is missing or of the wrong type is zero. Its bytes last until the next line is parsed.
type Row struct {
	Labels
	Line                         []byte
	Dedup, Approval, Session     []byte
	Host, SSH, Code              []byte
	Actor                        []byte // all that an older row has of Actors
	Actors                       [][]byte
	ShortYeses, Added, Removed   [][]byte
	Yes, State                   []byte
	Needed                       int64
	AskedAt, AnsweredAt          time.Time // for a change, AskedAt holds its time
	LatencyMS, DelayMS, Segments int64     // negative if missing
}

// Labels are the words of a row. Each has passed Label, and may be kept.
type Labels struct {
	Event, Provider, Action, Tool, Rule, Mode string
	Decision, Outcome, Reason, Scope          string
	Origin, What, Change                      string
}

// A parser turns lines into rows. Each worker has its own.
type parser struct {
	json   fastjson.Parser
	row    Row
	labels map[string]string // so that a label is checked and stored once
}

func newParser() *parser { return &parser{labels: map[string]string{}} }

// parse returns nil unless the line is one JSON object. The next call reuses the result.
func (p *parser) parse(line []byte) *Row {
	value, err := p.json.ParseBytes(line)
	if err != nil || value.Type() != fastjson.TypeObject {
		return nil
	}
	// fastjson does not look inside strings, so a line with anything unusual in it is checked in full.
	if !plain(line) && !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	p.row = Row{Line: line, Actors: p.row.Actors[:0], LatencyMS: -1, DelayMS: -1, Segments: -1}
	value.GetObject().Visit(p.set)
	return &p.row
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
	for _, last := range rest {
		odd |= uint64(last | (last - ' '))
	}
	return odd&topBits == 0 && bytes.IndexByte(line, '\\') < 0
}

func (p *parser) set(key []byte, v *fastjson.Value) {
	r := &p.row
	switch string(key) {
	case "event":
		r.Event = p.label(v)
	case "provider":
		r.Provider = p.label(v)
	case "action":
		r.Action = p.label(v)
	case "tool":
		r.Tool = p.label(v)
	case "rule":
		r.Rule = p.label(v)
	case "mode":
		r.Mode = p.label(v)
	case "decision":
		r.Decision = p.label(v)
	case "outcome":
		r.Outcome = p.label(v)
	case "reason":
		r.Reason = p.label(v)
	case "scope":
		r.Scope = p.label(v)
	case "dedup":
		r.Dedup = v.GetStringBytes()
	case "approval_ref":
		r.Approval = v.GetStringBytes()
	case "session_ref":
		r.Session = v.GetStringBytes()
	case "host_ref":
		r.Host = v.GetStringBytes()
	case "ssh_ref":
		r.SSH = v.GetStringBytes()
	case "code_ref":
		r.Code = v.GetStringBytes()
	case "actor_ref":
		r.Actor = v.GetStringBytes()
	case "actor_refs":
		for _, ref := range v.GetArray() {
			r.Actors = append(r.Actors, ref.GetStringBytes())
		}
	case "short_yes_refs":
		r.ShortYeses = refs(v)
	case "added_refs":
		r.Added = refs(v)
	case "removed_refs":
		r.Removed = refs(v)
	case "yes_ref":
		r.Yes = v.GetStringBytes()
	case "state_hash":
		r.State = v.GetStringBytes()
	case "approvals_needed":
		r.Needed = max(0, count(v))
	case "origin":
		r.Origin = p.label(v)
	case "what":
		r.What = p.label(v)
	case "change":
		r.Change = p.label(v)
	case "asked_at", "changed_at":
		if text := v.GetStringBytes(); len(text) > 0 {
			_ = r.AskedAt.UnmarshalText(text) // a fault leaves it zero
		}
	case "answered_at":
		_ = r.AnsweredAt.UnmarshalText(v.GetStringBytes())
	case "latency_ms":
		r.LatencyMS = count(v)
	case "display_delay_ms":
		r.DelayMS = count(v)
	case "segments":
		r.Segments = count(v)
	}
}

func refs(list *fastjson.Value) (all [][]byte) {
	for _, ref := range list.GetArray() {
		all = append(all, ref.GetStringBytes())
	}
	return all
}

func count(v *fastjson.Value) int64 {
	n, err := v.Int64()
	if err != nil {
		return -1
	}
	return n
}

func (p *parser) label(v *fastjson.Value) string {
	text := v.GetStringBytes()
	label, known := p.labels[string(text)]
	if !known && len(text) <= maxLabel {
		label = Label(string(text))
		p.labels[string(text)] = label
	}
	return label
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
