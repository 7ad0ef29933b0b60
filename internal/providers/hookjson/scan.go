package hookjson

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The scanner finds where JSON values end, and judges nothing inside them. So no
// size, depth, encoding or repeated name in a value that we skip can stop it.

const blanks = " \t\r\n"

// scanObject calls visit for each whole member, and reports whether data is one closed object.
func scanObject(data []byte, visit func(name string, value []byte)) (closed bool) {
	rest, ok := cutMark(data, "{")
	for ok {
		var name, value []byte
		name, rest = cutValue(rest)
		rest, ok = cutMark(rest, ":")
		if !ok {
			return false
		}
		value, rest = cutValue(rest)
		if value == nil {
			return false
		}
		visit(text(name), value)
		rest, ok = cutMark(rest, ",")
	}
	return string(bytes.Trim(rest, blanks)) == "}"
}

// items returns the elements of an array, or none of any other value.
func items(array []byte) (all [][]byte) {
	rest, ok := cutMark(array, "[")
	for ok {
		var item []byte
		item, rest = cutValue(rest)
		if item == nil {
			break
		}
		all = append(all, item)
		rest, ok = cutMark(rest, ",")
	}
	return all
}

// text returns the string that value holds, as valid UTF-8, or "" if it is no string.
func text(value []byte) string {
	unquoted, _ := jsontext.AppendUnquote(nil, value) // what is invalid is replaced
	return strings.ToValidUTF8(string(unquoted), "\uFFFD")
}

func cutMark(data []byte, mark string) (rest []byte, found bool) {
	return bytes.CutPrefix(bytes.TrimLeft(data, blanks), []byte(mark))
}

// cutValue splits data at the comma, colon or bracket that follows its first
// value. The value is nil if there is none, or if it is cut off.
func cutValue(data []byte) (value, rest []byte) {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = closingQuote(data, i)
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return bytes.Trim(data[:i], blanks), data[i:]
			}
			depth--
		case ',', ':':
			if depth == 0 {
				return bytes.Trim(data[:i], blanks), data[i:]
			}
		}
	}
	return nil, nil
}

// closingQuote returns where the string that opens at start ends, or the length of data.
func closingQuote(data []byte, start int) int {
	for i := start + 1; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(data)
}
