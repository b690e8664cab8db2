package worker

import (
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
)

// buildTimeout is the time after which a compiler is taken to have hung.
const buildTimeout = 2 * time.Minute

// ErrGone is the error of a call whose worker has ended for a reason that has nothing to do with that call.
var ErrGone = errors.New("the process that runs the kernels has ended")

// ErrCompilerDied marks the error of a call during which the worker has died while it ran no kernel. If several builds were
// under way, any of them may have been the cause.
var ErrCompilerDied = errors.New("the compiler")

// Worker is the parent's handle on a worker process. Its methods block, and are safe on any goroutine.
// A worker that is Dead cannot be restarted.
type Worker struct {
	// Status shows how long the running frame has taken. The caller calls BeginFrame on it before each frame.
	Status *child.StatusPage

	process *child.Process
	client  *rpc.Client
	shared  sharedMemory
	running atomic.Bool           // a stage is running, or was running when the worker died
	stopped atomic.Pointer[error] // the reason that was first given to Stop
}

// Start starts a worker on the device with the given number, and does not wait for it to be ready.
// What kernels print goes to prints, which may be nil.
func Start(device int, prints io.Writer) (w *Worker, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot start a child process: %w", err)
	}
	childEnd := os.NewFile(uintptr(ends[1]), role)
	defer childEnd.Close()
	conn, err := connect(ends[0])
	if err != nil {
		return nil, fmt.Errorf("cannot start a child process: %w", err)
	}
	defer func() {
		if err != nil {
			_ = conn.Close()
		}
	}()

	w = new(Worker)
	w.shared.file, err = child.NewSharedMemory("pictures")
	if err != nil {
		return nil, err
	}
	w.Status, err = child.NewStatusPage()
	if err != nil {
		return nil, err
	}

	cmd := child.Command(role, strconv.Itoa(device))
	cmd.Stdout = prints
	cmd.Stderr = os.Stderr
	cmd.ExtraFiles = []*os.File{childEnd, w.shared.file}
	w.process, err = child.Start(cmd, w.Status)
	if err != nil {
		w.Status.Close()
		return nil, err
	}
	w.client = rpc.NewClient(conn)
	return w, nil
}

// call calls a method of the server. If no reply comes, the worker has ended by the time that call returns.
func call[T, Request any](w *Worker, method string, request *Request) (r Reply[T], answered bool) {
	if err := w.client.Call(role+"."+method, request, &r); err != nil {
		w.process.Signal(os.Kill) // in case only the connection is broken
		<-w.process.Ended()
		return r, false
	}
	if r.Fatal {
		w.Stop(r.err())
	}
	return r, true
}

// Build compiles a program, which the worker then keeps for a later Load. If binary is set, the result includes the
// program's binary.
func (w *Worker) Build(src *source.Source, binary bool) (BuildResult, error) {
	if w.Dead() {
		return BuildResult{}, ErrGone
	}

	var late atomic.Bool
	timer := time.AfterFunc(buildTimeout, func() {
		late.Store(true)
		w.Stop(ErrGone)
	})
	defer timer.Stop()

	r, answered := call[BuildResult](w, "Build", &BuildRequest{Source: src, WantBinary: binary})
	switch {
	case answered:
		return r.Value, r.err()
	case late.Load():
		return BuildResult{}, fmt.Errorf("%s: the compiler has not ended in %v", src.Name(), buildTimeout)
	case w.stopped.Load() != nil || w.running.Load():
		return BuildResult{}, ErrGone
	}
	return BuildResult{}, w.compilerCrash(src.Name())
}

func (w *Worker) compilerCrash(what string) error {
	return fmt.Errorf("%s: %w %s", what, ErrCompilerDied, w.process.DescribeDriverCrash())
}

// Load prepares a plan for running, and builds the programs that the worker does not have yet.
func (w *Worker) Load(request LoadRequest) error {
	r, answered := call[struct{}](w, "Load", &request)
	if answered {
		return r.err()
	}
	if why := w.stopped.Load(); why != nil {
		return *why
	}
	return w.compilerCrash("loading the kernels")
}

// SharedMemory returns at least size bytes of the memory that the worker shares. The slice is valid until the next
// call of SharedMemory, and must not be used during Run.
func (w *Worker) SharedMemory(size int) (memory []byte, err error) {
	if size > len(w.shared.bytes) {
		err = w.shared.file.Truncate(int64(size))
		if err == nil {
			err = w.shared.mapAtLeast(size)
		}
	}
	return w.shared.bytes, err
}

// Run runs a stage to its end. If the worker dies meanwhile, the error names the kernel that was running.
func (w *Worker) Run(s RunRequest) (RunResult, error) { return runKernels[RunResult](w, "Run", &s) }

// Debug answers a question about a launch that Run has captured. If the worker dies meanwhile, the error is as for Run.
func (w *Worker) Debug(request DebugRequest) (kerneldebug.QueryResult, error) {
	return runKernels[kerneldebug.QueryResult](w, "Debug", &request)
}

// runKernels makes a call that runs the user's kernels.
func runKernels[T, Request any](w *Worker, method string, request *Request) (T, error) {
	w.running.Store(true)
	r, answered := call[T](w, method, request)
	w.running.Store(!answered)
	if answered {
		return r.Value, r.err()
	}
	if why := w.stopped.Load(); why != nil {
		return r.Value, *why
	}
	return r.Value, fmt.Errorf("%s %s", w.Status.RunningKernel(), w.process.DescribeKernelCrash())
}

// Read returns a part of a buffer.
func (w *Worker) Read(e ReadRequest) ([]byte, error) {
	r, answered := call[[]byte](w, "Read", &e)
	if !answered {
		return nil, ErrGone
	}
	return r.Value, r.err()
}

// Stop kills the worker. A Load or Run that is under way fails with the given reason.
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

// Close stops the worker and frees the shared memory, which must be out of use. A Build may still be returning.
func (w *Worker) Close() {
	w.Stop(ErrGone)
	_ = unix.Munmap(w.shared.bytes)
	w.Status.Close()
	_ = w.shared.file.Close()
	_ = w.client.Close()
}
