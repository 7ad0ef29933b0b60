package operators

import (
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
// It refuses what may be one number in pieces, since each piece would admit a stranger.
func Parse(text string) (ids []int64, err error) {
	if err := checkGrouping(text); err != nil {
		return nil, err
	}
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		id, err := strconv.ParseInt(field, 10, 64)
		switch {
		case err == nil && id > 0 && field != strconv.FormatInt(id, 10):
			return nil, fmt.Errorf("%q starts with + or 0, like a phone number; give the Telegram user id, or pair with approvalbot setup", field)
		case err == nil && id > 0:
			ids = append(ids, id)
		case err == nil:
			return nil, fmt.Errorf("%d is not a user id; a group's id belongs in TELEGRAM_CHAT_ID", id)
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

// digitGroups finds numbers that are kept apart only by what also groups the digits of one.
var digitGroups = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+(?:(?:[\p{Zs}\t\x{FEFF}]+|[,'])\d+)+`)
})

// checkGrouping refuses such numbers if one is as short as a group of digits, and together they could be an id.
func checkGrouping(text string) error {
	const longestGroup, shortestID = 3, 4
	isShort := func(group string) bool { return len(group) <= longestGroup }
	for _, run := range digitGroups().FindAllString(text, -1) {
		groups := strings.FieldsFunc(run, isSeparator)
		joined := strings.Join(groups, "")
		if len(joined) >= shortestID && slices.ContainsFunc(groups, isShort) {
			return fmt.Errorf("%.60q is ambiguous: it reads as %d ids, but may be one id; write %.60s for one, or %.60s for several",
				run, len(groups), joined, strings.Join(groups, ", "))
		}
	}
	return nil
}
