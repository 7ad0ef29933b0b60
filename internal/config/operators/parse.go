package operators

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",;[]()\"'\uFEFF", r)
}

// Parse reads user ids between commas or white space, with or without brackets and quotes.
func Parse(text string) (ids []int64, err error) {
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		id, err := strconv.ParseInt(field, 10, 64)
		switch {
		case err == nil && id > 0:
			ids = append(ids, id)
		case err == nil:
			return nil, cmp.Or(Ambiguity(text), fmt.Errorf("%d is not a user id; a group's id belongs in TELEGRAM_CHAT_ID", id))
		case strings.HasPrefix(field, "#"):
			return nil, errors.New("a list of user ids takes no comment; leave only the numbers")
		case len(field) <= 33 && !strings.Contains(field, ":"): // anything longer could be a token
			return nil, fmt.Errorf("%q is not a numeric user id, and a username can change hands; pair with approvalbot setup, or give the number", field)
		default:
			return nil, errors.New("expected numeric user ids, such as 123456789")
		}
	}
	return distinct(ids), nil
}

// distinct drops repeats, and keeps the order.
func distinct(ids []int64) []int64 {
	seen := map[int64]bool{}
	return slices.DeleteFunc(ids, func(id int64) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

// inThousands finds a number of a million or more whose digits are grouped by a separator of ids.
var inThousands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d{1,3}(?:[\p{Zs},']\d{3}){2,5}\b`)
})

// Ambiguity names what Parse takes for several ids, but may be one that is written in thousands.
func Ambiguity(text string) error {
	grouped := inThousands().FindString(text)
	if grouped == "" {
		return nil
	}
	groups := strings.FieldsFunc(grouped, isSeparator)
	return fmt.Errorf("%q is ambiguous: it reads as %d ids, but may be one id; write %s for one, or %s for several",
		grouped, len(groups), strings.Join(groups, ""), strings.Join(groups, ", "))
}
