//go:build !linux

package safefile

import "golang.org/x/sys/unix"

// searchOnly needs the right to list a directory, for want of Linux's O_PATH.
const searchOnly = unix.O_RDONLY
