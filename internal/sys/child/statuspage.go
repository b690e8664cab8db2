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
type Board struct {
	file    *os.File
	memory  []byte
	logLock sync.Mutex
	*statusFields
}

// statusFields is the layout of the shared page.
type statusFields struct {
	since       atomic.Int64 // when the clock was started, in monotonic nanoseconds; zero while it is stopped
	spent       atomic.Int64 // the nanoseconds that the clock had counted before that start
	frame       atomic.Int64
	done, total atomic.Int64
	logBytes    atomic.Int64                      // the length of the log, which follows the page in the file
	ended       atomic.Bool                       // the process is exiting on purpose
	driverCache [1024]byte                        // a path, ended by a zero byte
	doing       [statusPageBytes - 1024 - 64]byte // a description, ended by a zero byte
}

// NewStatusPage makes a blank page.
func NewBoard() (*Board, error) {
	file, err := NewMemory("board")
	if err == nil {
		err = file.Truncate(statusPageBytes)
	}
	if err != nil {
		return nil, err
	}
	return OpenBoard(file)
}

// NewSharedMemory makes an empty file that lives in memory and has no name on any disk.
func NewMemory(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot make shared memory: %w", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

// mapStatusPage maps the file of a status page, and takes ownership of the file.
func OpenBoard(file *os.File) (*Board, error) {
	memory, err := unix.Mmap(int(file.Fd()), 0, statusPageBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("cannot map shared memory: %w", err)
	}
	return &Board{file: file, memory: memory, statusFields: (*statusFields)(unsafe.Pointer(&memory[0]))}, nil
}

// Close frees the page.
func (b *Board) Close() {
	_ = unix.Munmap(b.memory)
	_ = b.file.Close()
}

func now() int64 {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t)
	return t.Nano()
}

// BeginFrame records the number of a new frame, resets the clock to zero, and leaves the clock stopped.
func (b *Board) Begin(frame int) {
	if b != nil {
		b.since.Store(0)
		b.spent.Store(0)
		b.frame.Store(int64(frame))
	}
}

// SetClockRunning starts or stops the clock, which measures how long the kernels of this frame have run.
func (b *Board) Clock(running bool) {
	if b == nil {
		return
	}
	if since := b.since.Swap(0); since != 0 {
		b.spent.Add(now() - since)
	}
	if running {
		b.since.Store(now())
	}
}

// Elapsed returns the time that the clock has counted since BeginFrame.
func (b *Board) Spent() time.Duration {
	spent := b.spent.Load()
	if since := b.since.Load(); since != 0 {
		spent += now() - since
	}
	return time.Duration(spent)
}

// WatchTimeout calls onTimeout, on another goroutine, if the clock passes the limit before stop is called.
// A limit of zero means no limit.
func (b *Board) Watch(limit time.Duration, late func()) (stop func()) {
	if limit == 0 {
		return func() {}
	}

	stopped := make(chan struct{})
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		for left := limit; left > 0; left = limit - b.Spent() {
			select {
			case <-stopped:
				return
			case <-time.After(max(left, 5*time.Millisecond)):
			}
		}
		late()
	}()
	return func() {
		close(stopped)
		<-gone
	}
}

// SetActivity records what runs from here on, such as "kernel blur (my.cl:3)".
func (b *Board) Post(doing string) {
	if b != nil {
		length := copy(b.doing[:len(b.doing)-1], doing)
		b.doing[length] = 0
	}
}

// Activity returns what SetActivity last recorded, or an empty string.
func (b *Board) Doing() string {
	text, _, _ := bytes.Cut(b.doing[:], []byte{0})
	return string(text)
}

// RunningKernel returns the activity for use in a message, or "a kernel" if none was recorded.
func (b *Board) Culprit() string { return cmp.Or(b.Doing(), "a kernel") }

// Frame returns the number that BeginFrame last recorded.
func (b *Board) Frame() int { return int(b.frame.Load()) }

// SetProgress records how much of a job is done.
func (b *Board) SetProgress(done, total int) {
	if b != nil {
		b.done.Store(int64(done))
		b.total.Store(int64(total))
	}
}

// Progress returns what SetProgress last recorded.
func (b *Board) Progress() (done, total int) { return int(b.done.Load()), int(b.total.Load()) }

// MarkCleanExit records that the exit which follows is intended, and is not a crash.
func (b *Board) End() {
	if b != nil {
		b.ended.Store(true)
	}
}

// AppendLog adds a record to the page's log, either whole or not at all. Only one process at a time may append.
func (b *Board) Append(record []byte) error {
	b.logLock.Lock()
	defer b.logLock.Unlock()
	if _, err := b.file.WriteAt(record, statusPageBytes+b.logBytes.Load()); err != nil {
		return err
	}
	b.logBytes.Add(int64(len(record)))
	return nil
}

// Log returns a reader of all the records that have been appended so far.
func (b *Board) Log() io.Reader {
	return io.NewSectionReader(b.file, statusPageBytes, b.logBytes.Load())
}
