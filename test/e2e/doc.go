// Package e2e holds the tests that run the built binary, the real agents and
// real OpenSSH. It has no code of its own.
package e2e
