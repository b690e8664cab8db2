package worker

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
)

// buildLimit ends a compiler that hangs.
const buildLimit = 2 * time.Minute

// ErrGone is the error of a call whose worker ended for a reason that is not the call's.
var ErrGone = errors.New("the process that runs the kernels has ended")

// Worker is the parent's end. Its calls block, and are safe on any goroutine. Once it is Dead it stays so.
type Worker struct {
	// Board shows how long the running frame has taken. The caller begins each frame on it.
	Board *child.Board

	process        *child.Process
	builds, frames lane
	room           room
	running        atomic.Bool // a stage
	stopped        atomic.Pointer[error]
}

type lane struct {
	sync.Mutex
	line
}

// Start starts a worker on the device of that number, and does not wait for it. What kernels print goes to prints, which may be nil.
func Start(device int, prints io.Writer) (w *Worker, err error) {
	w = new(Worker)
	cmd := child.Command(job, strconv.Itoa(device))
	cmd.Stdout = prints
	cmd.Stderr = os.Stderr
	for _, l := range []*lane{&w.builds, &w.frames} {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return nil, fmt.Errorf("cannot start a child process: %w", err)
		}
		theirs := os.NewFile(uintptr(ends[1]), job)
		defer theirs.Close()
		l.line = newLine(os.NewFile(uintptr(ends[0]), job))
		cmd.ExtraFiles = append(cmd.ExtraFiles, theirs)
	}
	w.room.file, err = child.NewMemory("pictures")
	if err != nil {
		return nil, err
	}
	w.Board, err = child.NewBoard()
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, w.Board.File(), w.room.file)
	w.process, err = child.Start(cmd)
	if err != nil {
		w.Board.Close()
		return nil, err
	}
	return w, nil
}

func (w *Worker) call(l *lane, q request) (r reply, answered bool) {
	l.Lock()
	defer l.Unlock()
	if l.out.Encode(q) != nil || l.in.Decode(&r) != nil {
		w.process.Signal(os.Kill) // in case only the line is broken
		<-w.process.Ended()
		return r, false
	}
	if r.Fatal {
		w.Stop(r.err())
	}
	return r, true
}

func (r reply) err() error {
	if r.Error == "" {
		return nil
	}
	return errors.New(r.Error)
}

// Build compiles a program, which the worker then keeps for a Load.
func (w *Worker) Build(src *source.Source, binary bool) (Built, error) {
	if w.Dead() {
		return Built{}, ErrGone
	}
	var late atomic.Bool
	defer time.AfterFunc(buildLimit, func() {
		late.Store(true)
		w.Stop(ErrGone)
	}).Stop()
	r, answered := w.call(&w.builds, request{Build: src, Binary: binary})
	switch {
	case answered:
		return r.Built, r.err()
	case late.Load():
		return Built{}, fmt.Errorf("%s: the compiler has not ended in %v", src.Name(), buildLimit)
	case w.stopped.Load() != nil || w.running.Load():
		return Built{}, ErrGone
	}
	return Built{}, w.compilerDeath(src.Name())
}

func (w *Worker) compilerDeath(what string) error {
	return fmt.Errorf("%s: the compiler %s", what, w.process.DriversDeath(w.Board))
}

// Load readies a plan, and builds the programs that the worker lacks.
func (w *Worker) Load(l Load) error {
	r, answered := w.call(&w.frames, request{Load: &l})
	if why := w.stopped.Load(); !answered && why != nil {
		return *why
	} else if !answered {
		return w.compilerDeath("loading the kernels")
	}
	return r.err()
}

// Room returns at least that much shared memory. It is valid until the next call, and must not be used during Run.
func (w *Worker) Room(size int) (memory []byte, err error) {
	if size > len(w.room.bytes) {
		err = w.room.file.Truncate(int64(size))
		if err == nil {
			err = w.room.reach(size)
		}
	}
	return w.room.bytes, err
}

// Run runs a stage to its end. If that takes the worker's life, the error names the kernel.
func (w *Worker) Run(s Stage) (Outcome, error) {
	w.running.Store(true)
	r, answered := w.call(&w.frames, request{Stage: &s})
	w.running.Store(!answered)
	if answered {
		return r.Outcome, r.err()
	}
	if why := w.stopped.Load(); why != nil {
		return Outcome{}, *why
	}
	return Outcome{}, fmt.Errorf("%s %s", w.Board.Culprit(), w.process.Death())
}

// Read returns a part of a buffer.
func (w *Worker) Read(e Excerpt) ([]byte, error) {
	r, answered := w.call(&w.frames, request{Excerpt: &e})
	if !answered {
		return nil, ErrGone
	}
	return r.Data, r.err()
}

// Stop kills the worker. A running Load or Run fails with the reason.
func (w *Worker) Stop(reason error) {
	w.stopped.CompareAndSwap(nil, &reason)
	w.process.Signal(os.Kill)
}

// Dead reports whether the worker has ended, or is about to.
func (w *Worker) Dead() bool {
	select {
	case <-w.process.Ended():
		return true
	default:
		return w.stopped.Load() != nil
	}
}

// Close stops the worker and frees the shared memory, which nothing may be using. A Build may still be on its way out.
func (w *Worker) Close() {
	w.Stop(ErrGone)
	_ = unix.Munmap(w.room.bytes)
	w.Board.Close()
	for _, file := range []*os.File{w.room.file, w.builds.file, w.frames.file} {
		_ = file.Close()
	}
}
