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

// strictKeys are the settings whose faults stop the daemon. The list must not
// grow: a release that lacks a setting runs with any line that names it, so a
// fault in a later setting is only a warning.
var strictKeys = []Key{
	BotToken, BotTokenFile, "ALLOWED_USER_IDS", "TELEGRAM_CHAT_ID", "TELEGRAM_API_URL", "TELEGRAM_RATE",
	"APPROVAL_TIMEOUT", Delay, ShowDiffs, "APPROVAL_NOTICES", "APPROVAL_NOTICE_MESSAGE",
	"AUDIT_RETENTION", "AUDIT_SEGMENT_BYTES", CodexHome,
}

// stopsDaemon reports whether a fault in the setting is more than a warning.
func (k Key) stopsDaemon(fault error) bool {
	_, isWarning := errors.AsType[warning](fault)
	return slices.Contains(strictKeys, k) && !isWarning
}
