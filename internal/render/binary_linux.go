package render

import "syscall"

// endsWithParent has the kernel end Helm when this process is killed, which no handler can see.
func endsWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
