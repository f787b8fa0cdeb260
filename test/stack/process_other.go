//go:build !linux

package stack

import "syscall"

// With no signal on the parent's death, the child stays in reach of Ctrl-C.
func childAttributes() *syscall.SysProcAttr { return nil }
