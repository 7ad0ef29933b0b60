package config

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// spelledUnits take a month and a year at their longest, so that no row goes early.
var spelledUnits = map[string]time.Duration{
	"second": time.Second,
	"minute": time.Minute,
	"hour":   time.Hour,
	"day":    day,
	"week":   7 * day,
	"month":  31 * day,
	"year":   366 * day,
}

// setRetention deletes nothing unless the value can be read in only one way. 1M
// may be a month, 90 may be days, 90s is a slip of one key, and 1.825d may be five years.
func setRetention(s *Settings, v string) error {
	if retention, ok := parseSpelled(v); ok {
		s.Retention = retention
		return nil
	}
	retention, err := ParseDuration(v)
	if strings.EqualFold(v, "never") || (err == nil && retention == 0) {
		return nil
	}
	lacksUnit := madeOf(v, digits+". \t")
	mayBeThousands := regexp.MustCompile(`\.\d{3}`).MatchString(v)
	if err != nil || lacksUnit || mayBeThousands || retention < day {
		return warning("the value is ambiguous or under a day, so nothing is deleted; give days, such as 90d, or spell the unit out, such as 6 months or 30 minutes")
	}
	s.Retention = retention
	return nil
}

// parseSpelled reads a whole number and a unit in full, such as "6 months".
func parseSpelled(v string) (time.Duration, bool) {
	word := strings.TrimLeft(v, digits)
	count, err := strconv.ParseInt(strings.TrimSuffix(v, word), 10, 64)
	unit, known := spelledUnits[strings.TrimSuffix(strings.ToLower(strings.TrimSpace(word)), "s")]
	if err != nil || !known || count > math.MaxInt64/int64(unit) {
		return 0, false
	}
	return time.Duration(count) * unit, true
}

// DefaultKeepCopies is how long a copy is kept unless KEEP_COPIES says otherwise.
const DefaultKeepCopies = 7 * day

// setKeepCopies leaves the default in place unless the value can be read in only one way. 7 may be days, and 1M a month.
func setKeepCopies(s *Settings, v string) error {
	isOn := true
	if setBool(&isOn, v) == nil && !isOn {
		s.KeepCopies = 0
		return nil
	}
	period, isSpelled := parseSpelled(v)
	if !isSpelled && strings.ContainsAny(v, "dDhH") && !strings.ContainsAny(v, ".,") {
		period, _ = ParseDuration(v) // zero if it cannot be read
	}
	if period < time.Hour || period > 366*day {
		return warning("the value is not understood, so copies are kept for 7 days; give off, or a time from 1h to 366d, such as 7d")
	}
	s.KeepCopies = period
	return nil
}

// KeepCopiesFor reads KEEP_COPIES alone, so that a fault in another setting does not
// matter to a hook. It returns zero for off, and the default beside an error.
func KeepCopiesFor(dataDir string, flags Values) (time.Duration, error) {
	lines, fileErr := readLines(dataDir)
	file := Values{}
	for _, line := range lines {
		if key, err := file.addLine(line); key == KeepCopies && err != nil {
			fileErr = fmt.Errorf("%s: %w", FilePath(dataDir), err)
		}
	}
	if fileErr != nil {
		delete(file, KeepCopies)
	}
	value, from := firstValue(sourcesOf(dataDir, flags, file), KeepCopies)
	s := Settings{KeepCopies: DefaultKeepCopies}
	if value == "" {
		return s.KeepCopies, fileErr
	}
	if err := setKeepCopies(&s, value); err != nil {
		return s.KeepCopies, fmt.Errorf("%s in %s: %w", KeepCopies, from.where, err)
	}
	return s.KeepCopies, fileErr
}
