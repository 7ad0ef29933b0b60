package config

import (
	"errors"
	"slices"
)

// A warning is the error of a setter that has left the settings safe to run
// with. Load puts it among the Warnings, which serve logs and which status and
// doctor show. Like any error, it gives the cause, a semicolon, and the fix.
type warning string

func (w warning) Error() string { return string(w) }

// stopsDaemon reports whether a fault in the setting is more than a warning.
func (k Key) stopsDaemon(fault error) bool {
	_, isWarning := errors.AsType[warning](fault)
	return slices.Contains(strictKeys, k) && !isWarning
}
