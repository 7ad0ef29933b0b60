package secrets

import "strings"

// colourCode matches a terminal's escape sequences, as chalk's ansi-regex (MIT) defines them.
var colourCode = &lazyPattern{source: `[\x1B\x9B][[\]()#;?]*(?:(?:[a-zA-Z\d]*(?:;[a-zA-Z\d]*)*)?\x07|(?:\d{1,4}(?:;\d{0,4})*)?[\dA-PRZcf-ntqry=><~])`}

// StripColour removes a terminal's escape sequences.
func StripColour(text string) string {
	if !strings.ContainsAny(text, "\x1b\u009b") {
		return text
	}
	return colourCode.compiled().ReplaceAllString(text, "")
}
