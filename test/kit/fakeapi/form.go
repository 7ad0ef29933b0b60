package fakeapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxBody = 8 << 20

// A form holds a call's parameters as the Bot API sees them in any encoding:
// as text, with objects and lists written in JSON.
type form struct{ url.Values }

func readForm(w http.ResponseWriter, r *http.Request) (form, *refusal) {
	// net/http notices that a client has left only once the body is read to its end.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return form{}, refuse(http.StatusRequestEntityTooLarge, "")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.ParseForm() != nil {
		return form{}, badRequest("can't parse the request")
	}
	if err := r.ParseMultipartForm(maxBody); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return form{}, badRequest("can't parse the request")
	}
	f := form{r.Form}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "application/json" && len(body) > 0 {
		if no := f.addJSON(body); no != nil {
			return f, no
		}
	}
	for name := range f.Values {
		if !utf8.ValidString(f.Get(name)) {
			return f, notUTF8()
		}
	}
	return f, nil
}

func (f form) addJSON(body []byte) *refusal {
	if !utf8.Valid(body) { // decoding would quietly repair it
		return notUTF8()
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil {
		return badRequest("can't parse JSON object")
	}
	for name, raw := range fields {
		text := string(raw)
		_ = json.Unmarshal(raw, &text) // unquotes a string and leaves anything else as it is
		f.Set(name, text)
	}
	return nil
}

// number returns zero for a parameter that is missing or not an integer.
func (f form) number(name string) int64 {
	n, _ := strconv.ParseInt(f.Get(name), 10, 64)
	return n
}

func (f form) flag(name string) bool {
	v := strings.ToLower(f.Get(name))
	return v == "true" || v == "yes" || v == "1"
}

// decode returns the zero T for a missing parameter and, like Telegram, refuses null.
func decode[T any](f form, name string) (T, *refusal) {
	var v T
	if text := f.Get(name); text == "null" || text != "" && json.Unmarshal([]byte(text), &v) != nil {
		return v, badRequest("can't parse " + strings.ReplaceAll(name, "_", " ") + " JSON object")
	}
	return v, nil
}
