package memory

import (
	"syscall"
	"unsafe"
)

const hugePageBytes = 2 << 20

// Buffer returns an empty slice of that capacity. A large one asks for huge
// pages, each of which takes one fault to fill, not 512.
func Buffer(capacity int) []byte {
	if capacity < hugePageBytes {
		return make([]byte, 0, capacity)
	}
	room := make([]byte, capacity+hugePageBytes)
	start := int(-uintptr(unsafe.Pointer(&room[0])) % hugePageBytes)
	room = room[start:]
	_ = syscall.Madvise(room[:capacity-capacity%hugePageBytes], syscall.MADV_HUGEPAGE) // only advice
	return room[:0:capacity]
}
