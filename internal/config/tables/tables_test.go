package tables_test

import (
	"testing"

	"approvalbot/internal/config/tables"
	. "approvalbot/test/kit"
)

func TestEveryWordHasItsLine(t *testing.T) {
	found := Must(tables.Scan([]byte("# a note\r\n[[Item]]\r\nnames = [\r\n' a ',\r\n2]\r\n"), "[[item]]"))
	Equal(t, "the heading", found[0].Heading, tables.Word{Text: "[[item]]", Line: 2})
	entry := found[0].Entries[0]
	Equal(t, "the key", entry.Key, tables.Word{Text: "names", Line: 3})
	Equal(t, "the values", [2]tables.Word(entry.Values), [2]tables.Word{{Text: "a", Line: 4}, {Text: "2", Line: 5}})
}
