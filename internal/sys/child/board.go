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

const boardBytes = 4096

// Board is a page of shared memory on which a process says what it is at, for another to read once it hangs or has died.
// The methods that write do nothing on a nil board.
type Board struct {
	file    *os.File
	page    []byte
	logging sync.Mutex
	*notices
}

type notices struct {
	since       atomic.Int64 // on the monotonic clock; zero while it is stopped
	spent       atomic.Int64
	frame       atomic.Int64
	done, total atomic.Int64
	logBytes    atomic.Int64 // of the log, which follows the page in the file
	ended       atomic.Bool
	driverCache [1024]byte
	doing       [boardBytes - 1024 - 64]byte
}

// NewBoard makes a blank board.
func NewBoard() (*Board, error) {
	file, err := NewMemory("board")
	if err == nil {
		err = file.Truncate(boardBytes)
	}
	if err != nil {
		return nil, err
	}
	return OpenBoard(file)
}

// NewMemory makes an empty file that has no name on any disk.
func NewMemory(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot make shared memory: %w", err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

// OpenBoard takes over the file of another process's board.
func OpenBoard(file *os.File) (*Board, error) {
	page, err := unix.Mmap(int(file.Fd()), 0, boardBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("cannot map shared memory: %w", err)
	}
	return &Board{file: file, page: page, notices: (*notices)(unsafe.Pointer(&page[0]))}, nil
}

// File is what a child opens the board by.
func (b *Board) File() *os.File { return b.file }

// Close frees the board.
func (b *Board) Close() {
	_ = unix.Munmap(b.page)
	_ = b.file.Close()
}

func now() int64 {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t)
	return t.Nano()
}

// Begin sets the clock to zero for a frame, and leaves it stopped.
func (b *Board) Begin(frame int) {
	if b != nil {
		b.since.Store(0)
		b.spent.Store(0)
		b.frame.Store(int64(frame))
	}
}

// Clock starts or stops the clock.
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

// Spent is what the clock shows.
func (b *Board) Spent() time.Duration {
	spent := b.spent.Load()
	if since := b.since.Load(); since != 0 {
		spent += now() - since
	}
	return time.Duration(spent)
}

// Watch calls late, on another goroutine, if the clock passes the limit before stop. Zero is no limit.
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

// Post names what runs from now on, as in "kernel blur (my.cl:3)".
func (b *Board) Post(doing string) {
	if b != nil {
		b.doing[copy(b.doing[:len(b.doing)-1], doing)] = 0
	}
}

// Doing is the last post, or empty.
func (b *Board) Doing() string {
	text, _, _ := bytes.Cut(b.doing[:], []byte{0})
	return string(text)
}

// Culprit is the last post, or words that stand in for one.
func (b *Board) Culprit() string { return cmp.Or(b.Doing(), "a kernel") }

// Frame is that of the last Begin.
func (b *Board) Frame() int { return int(b.frame.Load()) }

// SetProgress tells how far a job has come.
func (b *Board) SetProgress(done, total int) {
	if b != nil {
		b.done.Store(int64(done))
		b.total.Store(int64(total))
	}
}

// Progress is the last that was set.
func (b *Board) Progress() (done, total int) { return int(b.done.Load()), int(b.total.Load()) }

// Append adds to the board's log, whole or not at all. One process at a time may do so.
func (b *Board) Append(record []byte) error {
	b.logging.Lock()
	defer b.logging.Unlock()
	if _, err := b.file.WriteAt(record, boardBytes+b.logBytes.Load()); err != nil {
		return err
	}
	b.logBytes.Add(int64(len(record)))
	return nil
}

// Log reads all that has been appended so far.
func (b *Board) Log() io.Reader { return io.NewSectionReader(b.file, boardBytes, b.logBytes.Load()) }
