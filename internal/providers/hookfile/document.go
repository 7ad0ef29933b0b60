package hookfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"approvalbot/internal/inspect/bom"
)

// A document is a JSON file that keeps its layout through edits.
type document struct {
	path            string
	text            []byte // without the byte order mark
	bom             []byte
	newline, indent string // both empty in a file of one line
	tree            hujson.Value
	root            *hujson.Object
}

func parse(path string, data []byte) (*document, error) {
	text := bom.Trim(data)
	d := &document{path: path, text: text, bom: data[:len(data)-len(text)], newline: "\n", indent: "  "}
	if len(bytes.TrimSpace(text)) == 0 {
		d.text = []byte("{}\n")
	}
	// The agents read strict JSON, which hujson alone would not demand.
	var strict jsontext.Value
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](json.Unmarshal(d.text, &strict)); ok {
		return nil, d.fault(int(syntax.ByteOffset), "not valid JSON: "+syntax.Err.Error())
	}
	tree, err := hujson.Parse(d.text)
	if err != nil {
		return nil, d.fault(0, "not valid JSON")
	}
	root, ok := tree.Value.(*hujson.Object)
	if !ok {
		return nil, d.fault(tree.StartOffset, "expected an object")
	}
	d.tree = tree
	d.root = root
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(root.Members) > 0 {
		d.learnIndent(string(root.Members[0].Name.BeforeExtra))
	}
	return d, nil
}

// learnIndent takes the layout from the white space before the first member.
func (d *document) learnIndent(lead string) {
	lineEnd := strings.LastIndexByte(lead, '\n')
	if lineEnd < 0 {
		d.newline = ""
		d.indent = ""
		return
	}
	d.indent = strings.Trim(lead[lineEnd+1:], "\r")
}

func (d *document) line(offset int) int {
	return 1 + bytes.Count(d.text[:min(offset, len(d.text))], []byte("\n"))
}

func (d *document) fault(offset int, problem string) error {
	return fmt.Errorf("%s line %d: %s; repair the file, which is left alone until then", d.path, d.line(offset), problem)
}

func (d *document) bytes() []byte { return slices.Concat(d.bom, d.tree.Pack()) }

// lead is the white space before an item at a depth.
func (d *document) lead(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// format lays out compact JSON for a place at a depth.
func (d *document) format(compact []byte, depth int) hujson.Literal {
	value := jsontext.Value(slices.Clone(compact))
	if d.newline != "" {
		_ = value.Indent(jsontext.WithIndent(d.indent)) // it is our own
	}
	return bytes.ReplaceAll(value, []byte("\n"), d.lead(depth))
}

func name(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

func member(o *hujson.Object, key string) *hujson.Value {
	if i := slices.IndexFunc(o.Members, func(m hujson.ObjectMember) bool { return name(m) == key }); i >= 0 {
		return &o.Members[i].Value
	}
	return nil
}

// container returns the object or array under a key of o, whose members stand at a depth. If there is none, it adds empty.
func container[C hujson.ValueTrimmed](d *document, o *hujson.Object, key string, depth int, empty C) (C, error) {
	if v := member(o, key); v != nil {
		found, ok := v.Value.(C)
		if !ok {
			return found, d.fault(v.StartOffset, fmt.Sprintf("%q must start with %c", key, empty.Kind()))
		}
		return found, nil
	}
	d.addMember(o, key, depth, empty)
	return empty, nil
}

// addMember puts a value last in o, whose members stand at a depth.
func (d *document) addMember(o *hujson.Object, key string, depth int, value hujson.ValueTrimmed) {
	if len(o.Members) == 0 {
		o.AfterExtra = d.lead(depth - 1)
	}
	var afterColon hujson.Extra
	if d.newline != "" {
		afterColon = hujson.Extra(" ")
	}
	o.Members = append(o.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.lead(depth), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: afterColon, Value: value},
	})
}

func (d *document) push(a *hujson.Array, compact []byte, depth int) {
	if len(a.Elements) == 0 {
		a.AfterExtra = d.lead(depth - 1)
	}
	a.Elements = append(a.Elements, hujson.Value{BeforeExtra: d.lead(depth), Value: d.format(compact, depth)})
}

// dropElements removes the elements that match, and reports whether that emptied a.
func dropElements(a *hujson.Array, match func(*hujson.Value) bool) (emptied bool) {
	var kept []hujson.Value
	for _, v := range a.Elements {
		if !match(&v) {
			kept = append(kept, v)
		}
	}
	if n := len(kept); n > 0 {
		kept[n-1].AfterExtra = nil // to hujson, anything else is a trailing comma
	}
	emptied = len(kept) == 0 && len(a.Elements) > 0
	a.Elements = kept
	return emptied
}

// dropMembers is dropElements for an object.
func dropMembers(o *hujson.Object, match func(hujson.ObjectMember) bool) (emptied bool) {
	had := len(o.Members)
	o.Members = slices.DeleteFunc(o.Members, match)
	if len(o.Members) > 0 {
		o.Members[len(o.Members)-1].Value.AfterExtra = nil
	}
	return had > 0 && len(o.Members) == 0
}
