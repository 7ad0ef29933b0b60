package report_test

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"

	"approvalbot/test/kit"
)

// BenchmarkParsers shows what fastjson is for. Its baseline visits the same members with jsontext.
func BenchmarkParsers(b *testing.B) {
	rows := []byte(kit.Read(kit.WriteLedger(kit.TempDir(b), 200)))
	var decoder jsontext.Decoder
	decode := func() {
		decoder.Reset(bytes.NewBuffer(rows), jsontext.AllowDuplicateNames(true))
		for decoder.PeekKind() == '{' {
			kit.Must(decoder.ReadToken())
			for decoder.PeekKind() != '}' {
				kit.Must(decoder.ReadValue()) // a name or its value
			}
			kit.Must(decoder.ReadToken())
		}
	}
	var parser fastjson.Parser
	parse := func() {
		for line := range bytes.Lines(rows) {
			kit.Must(parser.ParseBytes(line)).GetObject().Visit(func(_ []byte, v *fastjson.Value) { v.GetStringBytes() })
		}
	}
	kit.Compare(b, func() {}, decode, parse)
}
