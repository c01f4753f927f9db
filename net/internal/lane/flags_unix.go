//go:build unix

package lane

import "syscall"

const dontWait = syscall.MSG_DONTWAIT
