// Package memory tells beforehand whether a large allocation would fail, since Go ends the process if one does.
package memory

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// Check refuses bytes that the system would not grant now, as under ulimit. It touches none of them.
func Check(bytes int) error {
	const trifle, arena = 128 << 20, 64 << 20 // the heap grows by arenas
	if bytes < trifle || granted(bytes+arena) {
		return nil
	}
	var heap runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&heap)
	if heap.HeapIdle >= uint64(bytes) {
		return nil
	}
	return fmt.Errorf("it needs %d MiB of memory, which the system does not grant", bytes>>20)
}

func granted(bytes int) bool {
	trial, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	return err == nil && unix.Munmap(trial) == nil
}
