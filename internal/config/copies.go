package config

import (
	"fmt"
	"strings"
	"time"
)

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
