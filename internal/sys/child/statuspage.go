package child

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const statusPageBytes = 4096

// StatusPage is a page of shared memory on which a process records what it is running, and for how long, so that
// another process can read that after a hang or a crash. The methods that set the status do nothing on a nil page.
type StatusPage struct {
	file    *os.File
	memory  []byte
	logLock sync.Mutex
	*statusFields
}

// statusFields is the layout of the shared page.
type statusFields struct {
	startedAt   atomic.Int64 // when the clock was started, in monotonic nanoseconds; zero while it is stopped
	elapsed     atomic.Int64 // the nanoseconds that the clock had counted before that start
	frame       atomic.Int64
	done, total atomic.Int64
	logBytes    atomic.Int64                      // the length of the log, which follows the page in the file
	cleanExit   atomic.Bool                       // the process is exiting on purpose
	driverCache [1024]byte                        // a path, ended by a zero byte
	activity    [statusPageBytes - 1024 - 64]byte // a description, ended by a zero byte
}

// NewStatusPage makes a blank page.
func NewStatusPage() (*StatusPage, error) {
	file, err := NewSharedMemory("status")
	if err == nil {
		err = file.Truncate(statusPageBytes)
	}
	if err != nil {
		return nil, err
	}
	return mapStatusPage(file)
}

// NewSharedMemory makes an empty file that lives in memory and has no name on any disk.
func NewSharedMemory(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot make shared memory: %w", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

// mapStatusPage maps the file of a status page, and takes ownership of the file.
func mapStatusPage(file *os.File) (*StatusPage, error) {
	memory, err := unix.Mmap(int(file.Fd()), 0, statusPageBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("cannot map shared memory: %w", err)
	}
	return &StatusPage{file: file, memory: memory, statusFields: (*statusFields)(unsafe.Pointer(&memory[0]))}, nil
}

// Close frees the page.
func (p *StatusPage) Close() {
	_ = unix.Munmap(p.memory)
	_ = p.file.Close()
}

func monotonicNow() int64 {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t)
	return t.Nano()
}

// BeginFrame records the number of a new frame, resets the clock to zero, and leaves the clock stopped.
func (p *StatusPage) BeginFrame(frame int) {
	if p != nil {
		p.startedAt.Store(0)
		p.elapsed.Store(0)
		p.frame.Store(int64(frame))
	}
}

// SetClockRunning starts or stops the clock, which measures how long the kernels of this frame have run.
func (p *StatusPage) SetClockRunning(running bool) {
	if p == nil {
		return
	}
	if since := p.startedAt.Swap(0); since != 0 {
		p.elapsed.Add(monotonicNow() - since)
	}
	if running {
		p.startedAt.Store(monotonicNow())
	}
}

// Elapsed returns the time that the clock has counted since BeginFrame.
func (p *StatusPage) Elapsed() time.Duration {
	elapsed := p.elapsed.Load()
	if since := p.startedAt.Load(); since != 0 {
		elapsed += monotonicNow() - since
	}
	return time.Duration(elapsed)
}

// WatchTimeout calls onTimeout, on another goroutine, if the clock passes the limit before stop is called.
// A limit of zero means no limit.
func (p *StatusPage) WatchTimeout(limit time.Duration, onTimeout func()) (stop func()) {
	if limit == 0 {
		return func() {}
	}

	stopped := make(chan struct{})
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		for left := limit; left > 0; left = limit - p.Elapsed() {
			select {
			case <-stopped:
				return
			case <-time.After(max(left, 5*time.Millisecond)):
			}
		}
		onTimeout()
	}()
	return func() {
		close(stopped)
		<-gone
	}
}

// SetActivity records what runs from here on, such as "kernel blur (my.cl:3)".
func (p *StatusPage) SetActivity(activity string) {
	if p != nil {
		length := copy(p.activity[:len(p.activity)-1], activity)
		p.activity[length] = 0
	}
}

// Activity returns what SetActivity last recorded, or an empty string.
func (p *StatusPage) Activity() string {
	text, _, _ := bytes.Cut(p.activity[:], []byte{0})
	return string(text)
}

// RunningKernel returns the activity for use in a message, or "a kernel" if none was recorded.
func (p *StatusPage) RunningKernel() string { return cmp.Or(p.Activity(), "a kernel") }

// Frame returns the number that BeginFrame last recorded.
func (p *StatusPage) Frame() int { return int(p.frame.Load()) }

// SetProgress records how much of a job is done.
func (p *StatusPage) SetProgress(done, total int) {
	if p != nil {
		p.done.Store(int64(done))
		p.total.Store(int64(total))
	}
}

// Progress returns what SetProgress last recorded.
func (p *StatusPage) Progress() (done, total int) { return int(p.done.Load()), int(p.total.Load()) }

// MarkCleanExit records that the exit which follows is intended, and is not a crash.
func (p *StatusPage) MarkCleanExit() {
	if p != nil {
		p.cleanExit.Store(true)
	}
}

// AppendLog adds a record to the page's log, either whole or not at all. Only one process at a time may append.
func (p *StatusPage) AppendLog(record []byte) error {
	p.logLock.Lock()
	defer p.logLock.Unlock()
	if _, err := p.file.WriteAt(record, statusPageBytes+p.logBytes.Load()); err != nil {
		return err
	}
	p.logBytes.Add(int64(len(record)))
	return nil
}

// Log returns a reader of all the records that have been appended so far.
func (p *StatusPage) Log() io.Reader {
	return io.NewSectionReader(p.file, statusPageBytes, p.logBytes.Load())
}
