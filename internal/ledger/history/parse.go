package history

import (
	"cmp"
	"hash/maphash"
	"time"

	"github.com/valyala/fastjson"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
)

// A record is what one row says of its ask.
type record struct {
	Entry
	approval uint64
	answered bool
	selected bool
	trusted  bool
}

// A row holds the values of a line that a selection looks at. They last until the next line is parsed.
type row struct {
	askedAt         time.Time
	host, ssh, code []byte
	actors          [][]byte
	decision        string
}

// A parser turns rows into records. Each worker has its own.
type parser struct {
	seed      maphash.Seed
	known     *Names
	selection Selection
	trust     Trust
	labels    map[string]string // so that a label is checked and stored once
}

func (p *parser) record(object *fastjson.Object, line []byte) (*record, bool) {
	r := &record{}
	var values row
	var event, action string
	var lastActor []byte
	approval := line
	object.Visit(func(key []byte, v *fastjson.Value) {
		switch string(key) {
		case "event":
			event = p.label(v)
		case "approval_ref":
			approval = v.GetStringBytes()
		case "asked_at":
			values.askedAt, r.AskedAt = moment(v)
		case "answered_at":
			_, r.AnsweredAt = moment(v)
		case "host_ref":
			values.host = v.GetStringBytes()
		case "ssh_ref":
			values.ssh = v.GetStringBytes()
		case "code_ref":
			values.code = v.GetStringBytes()
		case "actor_ref":
			lastActor = v.GetStringBytes()
		case "actor_refs":
			for _, ref := range v.GetArray() {
				values.actors = append(values.actors, ref.GetStringBytes())
			}
		case "provider":
			r.Provider = p.label(v)
		case "action":
			action = p.label(v)
		case "tool":
			r.Tool = p.label(v)
		case "rule":
			r.Risk = p.label(v)
		case "decision":
			r.Decision = p.label(v)
		case "outcome":
			r.Outcome = p.label(v)
		case "reason":
			r.Reason = p.label(v)
		case "scope":
			r.Scope = p.label(v)
		}
	})
	r.approval = maphash.Bytes(p.seed, approval)
	r.answered = event == ledger.Answered
	if !r.answered {
		r.Decision = Open
	}
	r.trusted = p.trust == TrustAll || ledger.Authentic(*p.known.key, line)
	if !r.trusted && p.trust == OnlySigned {
		r.Decision = Unverified
		r.Outcome, r.Reason, r.Scope = "", "", ""
		values.actors, lastActor = nil, nil
	}
	values.decision = r.Decision

	// Older rows have an action but no tool, and one actor but no list.
	r.Tool = cmp.Or(r.Tool, action)
	if len(values.actors) == 0 && len(lastActor) > 0 {
		values.actors = [][]byte{lastActor}
	}

	r.selected = p.selection.admits(&values)
	r.Host = p.known.host(values.host)
	r.SSH = p.known.host(values.ssh)
	for _, ref := range values.actors {
		r.Actors = append(r.Actors, p.known.actor(ref))
	}
	return r, r.answered || event == ledger.Asked
}

func (p *parser) label(v *fastjson.Value) string {
	text := v.GetStringBytes()
	label, ok := p.labels[string(text)]
	if !ok {
		label = report.Label(string(text))
		p.labels[string(text)] = label
	}
	return label
}

// moment returns a time, also in the ledger's form, or nothing if v is not one.
func moment(v *fastjson.Value) (time.Time, string) {
	text := v.GetStringBytes()
	var t time.Time
	if t.UnmarshalText(text) != nil {
		return time.Time{}, ""
	}
	if len(text) == len("2006-01-02T15:04:05.000Z") && text[len("2006-01-02T15:04:05")] == '.' {
		return t, string(text) // formatting it again would cost more than parsing it did
	}
	return t, ledger.Time(t)
}
