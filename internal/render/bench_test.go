package render_test

import (
	"fmt"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"approvalbot/test/kit"
)

// One operation is the whole sample. The baseline reuses its parser, as we do.
func BenchmarkOneLiners(b *testing.B) {
	commands := oneLiners(b)
	parser := syntax.NewParser()
	kit.Compare(b, func() {}, func() {
		for _, command := range commands {
			_, _ = parser.Parse(strings.NewReader(command), "")
		}
	}, func() {
		for _, command := range commands {
			ofCommand(command)
		}
	})
}

func BenchmarkGrowth(b *testing.B) {
	for _, unit := range []struct{ name, text string }{
		{"words", "word "}, {"pipes", "a | "}, {"escapes", "\x1b[0m"}, {"backslashes", `\\`}, {"prefixes", "ghp_"}, {"keywords", "sk-ant-api03-aB3 "},
		{"assignments", "token=aB3dE6 "}, {"key-headers", "-----BEGIN PRIVATE KEY-----"}, {"urls", "https://a:b@"}, {"nesting", "$("},
		{"pairs", `"'token',"`}, {"neighbours", `password\ `}, {"webhooks", "https://hook/"}, {"continuations", "\\\n"},
	} {
		for _, size := range []int{16 << 10, 128 << 10, 1 << 20, 8 << 20} {
			command := "echo " + strings.Repeat(unit.text, size/len(unit.text)-8) + "a"
			b.Run(fmt.Sprintf("%s/%dKiB", unit.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(size))
				b.ReportAllocs()
				for b.Loop() {
					_, _ = tryCommand(command)
				}
			})
		}
	}
}
