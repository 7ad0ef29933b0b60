package project

import (
	"cmp"
	"errors"
)

// A Why is the reason that something is not known. As an error, it says why a read failed.
type Why string

// Reading failed, ran late or was cut.
const (
	NotGathered Why = "not-gathered" // the agent's machine sent nothing
	TooSlow     Why = "too-slow"
	TooLarge    Why = "too-large"
	TooMany     Why = "too-many"
	Unreadable  Why = "unreadable" // the system refused, it is no regular file, or it does not parse
)

// The form is one that we do not understand.
const (
	Computed     Why = "computed"      // a program, a verb, a name or code comes from an expansion
	Piped        Why = "piped"         // a shell reads its commands from its input
	Elsewhere    Why = "elsewhere"     // it runs on another machine, in a container or in a folder that cannot be told
	Changeable   Why = "changeable"    // an earlier part of the command may change its file
	OffLimits    Why = "off-limits"    // its file is sensitive, or is not the project's
	Absent       Why = "absent"        // there is no such file, though one may be made
	Binary       Why = "binary"        // it holds no text
	OtherRunner  Why = "other-runner"  // the files of its runner are not read
	Undetermined Why = "undetermined"  // it cannot be told which file or which task is meant
	Undefined    Why = "undefined"     // its file does not define it
	Variables    Why = "variables"     // some of make's are not known
	Prerequisite Why = "prerequisites" // some that run first are not shown
	Includes     Why = "includes"      // other files can add to it or replace it
	Settings     Why = "settings"      // a settings file or a variable may have other code run
	Evaluates    Why = "evaluates"     // make runs other commands while it reads the file
	UnsureHooks  Why = "unsure-hooks"  // its pre and post scripts may or may not run
)

func (w Why) Error() string { return string(w) }

// WhyOf returns the reason in an error, or otherwise if it holds none.
func WhyOf(err error, otherwise Why) Why {
	if why, ok := errors.AsType[Why](err); ok {
		return why
	}
	return otherwise
}

// IsFailure reports whether a read failed, ran late or was cut. What it would have shown may be anything.
func (w Why) IsFailure() bool {
	return w == NotGathered || w == TooSlow || w == TooLarge || w == TooMany || w == Unreadable
}

// A Fact is a value that is known, or else the reason that it is not. The zero Fact is not known.
type Fact[T any] struct {
	value *T
	why   Why
}

// Known returns a Fact that holds a value.
func Known[T any](value T) Fact[T] { return Fact[T]{value: &value} }

// NotKnown returns a Fact that holds only a reason.
func NotKnown[T any](why Why) Fact[T] { return Fact[T]{why: why} }

// Get returns the value, and whether it is known.
func (f Fact[T]) Get() (value T, known bool) {
	if f.value == nil {
		return value, false
	}
	return *f.value, true
}

// Why returns the reason that f is not known, or "" if it is.
func (f Fact[T]) Why() Why {
	if f.value != nil {
		return ""
	}
	return cmp.Or(f.why, NotGathered)
}
