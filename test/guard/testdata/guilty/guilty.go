// Package guilty starts processes in ways that a text search would miss.
package guilty

import (
	. "os"
	run "os/exec"

	"golang.org/x/sys/unix"
)

var start = StartProcess

type thing struct{}

func (thing) literal() error { return (&run.Cmd{Path: "x"}).Run() }

func listed() error { return unix.Exec("x", nil, nil) }
