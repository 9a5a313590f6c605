package memory

import (
	"syscall"
	"unsafe"
)

const (
	hugePageBytes = 2 << 20
	// heapStepBytes is how far the Go heap may have grown beyond a new allocation.
	heapStepBytes = 4 << 20
)

// Buffer returns an empty slice of that capacity. A large one asks for huge
// pages, each of which takes one fault to fill, not 512. It also asks for
// them in the heap just beyond it, where the next small objects will lie.
func Buffer(capacity int) []byte {
	if capacity < hugePageBytes {
		return make([]byte, 0, capacity)
	}
	room := make([]byte, capacity+hugePageBytes)
	room = room[-uintptr(unsafe.Pointer(&room[0]))%hugePageBytes:]
	// This is only advice: it changes no content, and may fail.
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&room[0])), uintptr(len(room)+2*heapStepBytes), syscall.MADV_HUGEPAGE)
	return room[:0:capacity]
}
