package guilty

import "syscall"

func onlyOnDarwin() { _, _ = syscall.ForkExec("x", nil, nil) }
