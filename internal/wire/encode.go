package wire

import (
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An event's hook sends one Hello and reads one empty Answer. Neither goes through
// the JSON library's reflection, whose first use is the dearest step of that exchange.

// emptyLine is the zero value of any Line.
const emptyLine = "{}\n"

func encode[L Line](line L) ([]byte, error) {
	hello, ok := any(line).(Hello)
	aboutAHost := hello.Host != "" || hello.Release != "" || hello.Since != 0
	if !ok || aboutAHost || hello.TimeoutMS != 0 {
		return json.Marshal(line)
	}
	text := strconv.AppendInt([]byte(`{"version":`), int64(hello.Version), 10)
	text, err := jsontext.AppendQuote(append(text, `,"kind":`...), hello.Kind)
	if hello.Size != 0 {
		text = strconv.AppendInt(append(text, `,"size":`...), int64(hello.Size), 10)
	}
	if hello.Oversized {
		text = append(text, `,"oversized":true`...)
	}
	if hello.Attended {
		text = append(text, `,"attended":true`...)
	}
	if hello.Headless {
		text = append(text, `,"headless":true`...)
	}
	if hello.Context {
		text = append(text, `,"context":true`...)
	}
	if hello.Parks {
		text = append(text, `,"parks":true`...)
	}
	return append(text, '}'), err
}
