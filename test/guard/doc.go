// Package guard holds the tests that check the shape of the source: which
// package may import which, what cannot be built from outside, and who may start
// a process. They catch our own mistakes; they are no defence against hostile
// code in the process.
package guard
