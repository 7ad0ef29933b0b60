package hookjson

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/inspect/mask"
)

// maxSlim keeps a slim event under 4 KiB, with its hello and a hub's framing.
const maxSlim = 3840

// Slim returns an event with only the members that we read. It keeps the agent's
// own format, so ReadEvent reads both. It reports false for anything
// but an event. cutOff says that data is only the start of a payload.
func Slim(data []byte, cutOff bool) ([]byte, bool) {
	e, ok := readEvent(data, cutOff)
	if !ok {
		return nil, false
	}
	var slim object
	for _, f := range e.fields() {
		slim = slim.withText(f.name, *f.value)
	}
	if e.Busy {
		slim = slim.with("background_tasks", []byte("[{}]"))
	}
	slim = e.withCalls(slim)
	if e.Agent == "" { // no notice quotes a subagent
		const name = "last_assistant_message"
		slim = slim.withText(name, shorten(e.Said, maxSlim-len(slim)-len(name)))
	}
	return slim.closed(), true
}

// An object is a JSON object that is being written. It has no braces yet.
type object []byte

func (o object) with(name string, value []byte) object {
	if len(o) > 0 {
		o = append(o, ',')
	}
	o = append(o, `"`+name+`":`...)
	return append(o, value...)
}

func (o object) withText(name, value string) object {
	if value == "" {
		return o
	}
	return o.with(name, Quote(value))
}

func (o object) closed() []byte { return slices.Concat([]byte("{"), o, []byte("}")) }

// Quote returns valid UTF-8 as a JSON string.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // it fails only on invalid text
	return quoted
}

// withCalls adds the calls in the fullest form that fits. If not even their ids do, the earliest are left out.
func (e *Event) withCalls(slim object) object {
	if len(e.Calls) == 0 {
		return slim
	}
	var calls []object
	for _, form := range []func(Call) object{Call.withDigest, Call.idOnly} {
		calls = lastThatFit(e.Calls, form, maxSlim-len(slim))
		if len(calls) == len(e.Calls) {
			break
		}
	}
	switch {
	case len(calls) == 0:
		return slim
	case !e.batch:
		return slices.Concat(slim, object(","), calls[0])
	}
	var list []string
	for _, c := range calls {
		list = append(list, string(c.closed()))
	}
	return slim.with("tool_calls", []byte("["+strings.Join(list, ",")+"]"))
}

func lastThatFit(calls []Call, form func(Call) object, room int) (written []object) {
	for _, c := range slices.Backward(calls) {
		call := form(c)
		room -= len(call) + len("{},")
		if room < 0 {
			break
		}
		written = append(written, call)
	}
	slices.Reverse(written)
	return written
}

func (c Call) idOnly() object { return object{}.with("tool_use_id", Quote(c.ID)) }

func (c Call) withDigest() object {
	return c.idOnly().withText("tool_name", c.Tool).withText("tool_input_sha256", c.InputDigest())
}

// shorten returns a start of said that takes at most room bytes as JSON. It never
// ends inside a secret, of which the daemon might not recognise a part.
func shorten(said string, room int) string {
	const ellipsis, longestWord = " …", 200
	if len(said) <= room && len(Quote(said)) <= room {
		return said
	}
	said = said[:min(len(said), mask.Window)]
	end := 0
	for i, r := range said {
		end = i
		room -= len(Quote(string(r))) - len(`""`)
		if room < len(ellipsis)+len(`""`) {
			break
		}
	}
	if blank := strings.LastIndexAny(said[:end], blanks); blank >= 0 && end-blank < longestWord {
		end = blank
	}
	for _, secret := range slices.Backward(mask.Data("", said).Spans) {
		if secret.Start < end && end < secret.End {
			end = secret.Start
		}
	}
	if end == 0 {
		return ""
	}
	return said[:end] + ellipsis
}
