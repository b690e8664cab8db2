package watch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The layout of a ring's file, which must match the layer's ring.c.
const (
	ringStart = 4096
	ringBytes = 2 << 20
)

type ringCounters struct{ written, read, closed atomic.Uint64 }

// ring is a ring buffer in a memory-mapped file, through which one process sends its records.
type ring struct {
	*ringCounters
	pid     int
	memory  []byte
	pending []byte // the start of a record that has not fully arrived
	record  record
	process *process
}

func openRing(path string) (*ring, error) {
	number, _, _ := strings.Cut(filepath.Base(path), "-")
	pid, err := strconv.Atoi(number)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() != ringStart+ringBytes {
		return nil, errors.New("the ring is not ready")
	}
	memory, err := unix.Mmap(int(file.Fd()), 0, ringStart+ringBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return &ring{ringCounters: (*ringCounters)(unsafe.Pointer(&memory[0])), pid: pid, memory: memory}, nil
}

// drain applies the new records, and returns the number of bytes that it read.
func (r *ring) drain() uint64 {
	from := r.read.Load()
	to := r.written.Load()
	if to-from > ringBytes {
		r.process.addFatalGap("the rest of "+r.process.label(), "the program wrote over its records")
		return 0
	}

	for at := from; at < to; {
		part := r.memory[ringStart+at%ringBytes:]
		part = part[:min(uint64(len(part)), to-at)]
		r.pending = append(r.pending, part...)
		at += uint64(len(part))
	}
	r.read.Store(to)

	rest := r.pending
	for n := r.record.decode(rest); n > 0; n = r.record.decode(rest) {
		r.process.apply(&r.record)
		rest = rest[n:]
	}
	r.pending = append(r.pending[:0], rest...)
	return to - from
}

// close unmaps the ring, and tells a process that is still running to stop recording.
func (r *ring) close() {
	r.closed.Store(1)
	_ = unix.Munmap(r.memory)
}
