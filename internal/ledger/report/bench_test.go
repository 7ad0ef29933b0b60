package report_test

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"

	"approvalbot/test/kit"
)

// BenchmarkParsers shows what fastjson is for. Its baseline does the least that
// jsontext could do in its place: it checks each row, and extracts nothing.
func BenchmarkParsers(b *testing.B) {
	rows := []byte(kit.Read(kit.WriteLedger(kit.TempDir(b), 200)))
	validate := func() {
		for line := range bytes.Lines(rows) {
			if !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
				b.Fatal("a row is not valid")
			}
		}
	}
	var parser fastjson.Parser
	parse := func() {
		for line := range bytes.Lines(rows) {
			kit.Must(parser.ParseBytes(line)).GetObject().Visit(func(_ []byte, v *fastjson.Value) { v.GetStringBytes() })
		}
	}
	kit.Compare(b, func() {}, validate, parse)
}
