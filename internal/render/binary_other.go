//go:build !linux

package render

import "syscall"

func endsWithParent() *syscall.SysProcAttr { return nil }
