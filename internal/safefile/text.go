package safefile

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Lines splits a file that a person may have saved, with any byte order mark and any line ends.
func Lines(data []byte) []string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // bad bytes are replaced, never refused
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
