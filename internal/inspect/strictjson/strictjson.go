// Package strictjson reads JSON that has exactly one reading. Repeated keys,
// invalid UTF-8 and deep nesting are refused, keys match by exact case, and no
// error quotes the input.
package strictjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/cases"

	"approvalbot/internal/inspect/bom"
)

// MaxDepth is the deepest nesting that Parse accepts.
const MaxDepth = 64

// A Value is valid JSON. The zero Value stands for a member that is absent.
type Value struct{ raw jsontext.Value }

// A Member is one key of an object with its value.
type Member struct {
	Name  string
	Value Value
}

// An Object holds the members of a JSON object, in order.
type Object []Member

func decoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(bom.Trim(data)))
}

// Parse checks that data is one JSON value.
func Parse(data []byte) (Value, error) {
	d := decoder(data)
	for {
		_, err := d.ReadToken()
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return Value{}, fmt.Errorf("a JSON key is repeated near byte %d", d.InputOffset())
		case err != nil:
			return Value{}, fmt.Errorf("not valid UTF-8 JSON (near byte %d)", d.InputOffset())
		case d.StackDepth() > MaxDepth:
			return Value{}, fmt.Errorf("JSON nests more than %d levels deep", MaxDepth)
		case d.StackDepth() == 0:
			if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
				return Value{}, errors.New("text follows the JSON value")
			}
			return Value{raw: bytes.TrimSpace(bom.Trim(data))}, nil
		}
	}
}

// ParseObject is Parse and then Object.
func ParseObject(data []byte) (Object, error) {
	v, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return v.Object()
}

// Peek returns a top-level string of an object that may be broken or cut off
// further on. It is for accounting, never for deciding.
func Peek(data []byte, name string) string {
	for key, value := range members(decoder(data)) {
		if key == name {
			return value.Text()
		}
	}
	return ""
}

func members(d *jsontext.Decoder) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
			return
		}
		for d.PeekKind() == '"' {
			key, err := d.ReadToken()
			if err != nil {
				return
			}
			name := key.String()
			value, err := d.ReadValue()
			if err != nil || !yield(name, Value{raw: value}) {
				return
			}
		}
	}
}

// Members returns the members of v, or none if it is no object.
func (v Value) Members() Object {
	var o Object
	for name, value := range members(decoder(v.raw)) {
		o = append(o, Member{Name: name, Value: value})
	}
	return o
}

// Object is Members for objects whose keys decide what is shown. Some readers
// ignore the case of keys, so keys that differ only by case are refused.
func (v Value) Object() (Object, error) {
	if !v.IsObject() {
		return nil, errors.New("a JSON object was expected")
	}
	o := v.Members()
	fold := cases.Fold()
	seen := make(map[string]bool, len(o))
	for _, m := range o {
		name := fold.String(m.Name)
		if seen[name] {
			return nil, errors.New("two JSON keys differ only by letter case")
		}
		seen[name] = true
	}
	return o, nil
}

// Items yields the elements of v, or none if it is no array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		d := decoder(v.raw)
		if open, err := d.ReadToken(); err != nil || open.Kind() != '[' {
			return
		}
		for d.PeekKind() != ']' {
			item, err := d.ReadValue()
			if err != nil || !yield(Value{raw: item}) {
				return
			}
		}
	}
}

// Text returns the string that v holds, or "" if it is no string.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, v.raw) // v is valid
	return string(text)
}

// Raw returns v as it was written.
func (v Value) Raw() jsontext.Value { return v.raw }

// Canonical returns v with sorted keys and no white space. Numbers keep their
// spelling, so no two different values share a form.
func (v Value) Canonical() []byte {
	canonical := v.raw.Clone()
	_ = canonical.Format(jsontext.ReorderRawObjects(true)) // fails only for the zero Value, which stays empty
	return canonical
}

// Get returns a member of v, or the zero Value.
func (v Value) Get(name string) Value { return v.Members().Get(name) }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.raw.Kind() == '"' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.raw.Kind() == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v.raw.Kind() == '[' }

// IsTrue reports whether v is true.
func (v Value) IsTrue() bool { return v.raw.Kind() == 't' }

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return len(v.raw) == 0 || v.raw.Kind() == 'n' }

// Get returns a member, or the zero Value.
func (o Object) Get(name string) Value {
	for _, m := range o {
		if m.Name == name {
			return m.Value
		}
	}
	return Value{}
}

// Text returns a member that must be a string.
func (o Object) Text(name string) (string, error) {
	v := o.Get(name)
	if !v.IsString() {
		return "", fmt.Errorf("%q is missing or is not a string", name)
	}
	return v.Text(), nil
}

// Strings is Text for several members.
func (o Object) Strings(names ...string) (texts []string, err error) {
	texts = make([]string, len(names))
	for i, name := range names {
		if texts[i], err = o.Text(name); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// Without returns the members that have none of the names.
func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return slices.Contains(names, m.Name) })
}

// With returns o with a member set to raw, which must be valid JSON.
func (o Object) With(name string, raw []byte) Object {
	return append(o.Without(name), Member{Name: name, Value: Value{raw: raw}})
}

// Canonical returns o as JSON, in the form of Value.Canonical.
func (o Object) Canonical() []byte {
	raw := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			raw = append(raw, ',')
		}
		raw, _ = jsontext.AppendQuote(raw, m.Name) // the name came from valid JSON
		raw = append(raw, ':')
		raw = append(raw, m.Value.raw...)
	}
	return Value{raw: append(raw, '}')}.Canonical()
}
