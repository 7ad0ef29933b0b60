package safefile

import "golang.org/x/sys/unix"

// searchOnly opens a directory that we may pass through but not list, such as a /home of mode 0711.
const searchOnly = unix.O_PATH
