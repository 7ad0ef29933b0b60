package sshname_test

import (
	"testing"

	"approvalbot/internal/inspect/sshname"
	. "approvalbot/test/kit"
)

func TestCheck(t *testing.T) {
	for destination, want := range map[string]bool{
		"hub":                  true,
		"bot@hub.example.com":  true,
		"ssh://bot@[::1]:2222": true,
		"build-7":              true,
		"":                     false,
		"bot@":                 false,
		"-v":                   false,
		"bot@-v":               false,
		"ssh://-v":             false,
		"two words":            false,
		"hub;ls":               false,
		"a$HOME.example":       false,
		"hub\n":                false,
		"h\u00fcb.example":     false,
	} {
		Equal(t, "accepts "+destination, sshname.Check(destination) == nil, want)
	}
}
