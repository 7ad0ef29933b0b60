package config

import (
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
