// Package memory tells beforehand whether a large allocation would fail, since Go ends the process if one does.
package memory

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// Check returns an error if the system would not grant so many bytes now, as may happen under ulimit. It touches none
// of the memory.
func Check(bytes int) error {
	const smallest = 128 << 20 // smaller allocations are not checked
	const arena = 64 << 20     // Go's heap grows by arenas of this size
	if bytes < smallest || canMap(bytes+arena) {
		return nil
	}

	// The heap may already hold enough unused memory.
	var heap runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&heap)
	if heap.HeapIdle >= uint64(bytes) {
		return nil
	}
	return fmt.Errorf("it needs %d MiB of memory, which the system does not grant", bytes>>20)
}

// canMap reports whether a trial mapping of so many bytes succeeds.
func canMap(bytes int) bool {
	trial, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	return err == nil && unix.Munmap(trial) == nil
}
