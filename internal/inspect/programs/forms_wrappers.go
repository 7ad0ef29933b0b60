package programs

import (
	"slices"
	"strings"
)

const plainLetters = "abcdefghijklmnopqrstuvwxyz0123456789_-."

// IsHarmlessSetting is true of NAME=value where the variable picks a mode, and can name no file, program or option.
func IsHarmlessSetting(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	harmless := names("CI NO_COLOR FORCE_COLOR CLICOLOR COLUMNS TZ NODE_NO_WARNINGS RUST_BACKTRACE RUST_LOG " +
		"CGO_ENABLED GOOS GOARCH PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED")
	if name == "NODE_ENV" { // any other may pick a real database
		return value == "test" || value == "development"
	}
	return slices.Contains(harmless, name) && value != "" && isAlphanumeric(value[0]) && strings.Trim(strings.ToLower(value), plainLetters) == ""
}

// HarmlessWrapper returns how many words belong to a wrapper that only times or slows what follows it. It is zero for any other.
func HarmlessWrapper(args []string) (words int) {
	isAt := func(i int, holds func(string) bool) bool { return i+1 < len(args) && holds(args[i]) }
	isTime := func(word string) bool { return isNumber(strings.TrimRight(word, "smh")) }
	switch args[0] {
	case "timeout", "gtimeout":
		if isAt(1, isTime) {
			words = 2
		} else if isAt(2, isTime) && args[1] == "-k" && isAt(3, isTime) {
			words = 4
		}
	case "nice":
		words = 1
		if isAt(2, isNumber) && args[1] == "-n" {
			words = 3
		}
	case "time":
		words = 1
	case "env":
		for isAt(words+1, IsHarmlessSetting) {
			words++
		}
		if words > 0 {
			words++
		}
	}
	if words >= len(args) || strings.HasPrefix(args[words], "-") || args[words] == "cd" {
		return 0
	}
	return words
}
