// Package worker builds and runs kernels in a child process, so that a crash or a hang costs only that process.
//
// [Worker] is the parent's end. It calls the methods of the child's server by net/rpc, over a socket pair. The child
// has an OpenCL context and no GL. Builds and a frame can all run at the same time, so none waits for another.
// Pictures and vertices do not go through the socket, but through shared memory.
package worker

import (
	"net"
	"os"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/problem"
)

// role is the child's role, and also the name of its RPC service.
const role = "worker"

// The descriptors that the child inherits.
const (
	socketFD = 3 + iota
	sharedMemoryFD
)

// BuildRequest asks for a program to be built.
type BuildRequest struct {
	Source     *source.Source
	WantBinary bool
}

// BuildResult is the part of a built program that another process can use.
type BuildResult struct {
	compute.ProgramInfo
	Warnings []string
	Binary   []byte
}

// LoadRequest gives the worker a plan to keep under an ID, in place of any plan that had the ID before.
// Memory that suits the new plan keeps its contents.
type LoadRequest struct {
	PlanID  int
	Plan    *plan.Plan
	Sources map[int]*source.Source // by Step.Node
}

// RunRequest asks for one stage of a loaded plan to be run.
type RunRequest struct {
	PlanID, Stage int
	Values        plan.Values
	Swap          bool                       // swap the double-buffered resources first, because the frame number has advanced
	Check         bool                       // run the kernels under the checks of package kernelcheck
	In, Out       []SharedRange              // the resources to copy from shared memory before the stage, and to it afterwards
	Capture       kerneldebug.CaptureRequest // the launches to keep snapshots of; all other snapshots are freed
}

// SharedRange is the range of bytes in shared memory that holds the whole of one resource.
type SharedRange struct{ Resource, From, To int }

// RunResult holds the timings of a stage, and what the checks found.
type RunResult struct {
	Spans    []compute.Span
	Findings []kernelcheck.Finding
}

// ReadRequest asks for a range of bytes from a buffer of a loaded plan.
type ReadRequest struct{ PlanID, Resource, From, To int }

// DebugRequest is a question about a snapshot of a loaded plan.
type DebugRequest struct {
	PlanID   int
	Question kerneldebug.Query
}

// Reply is the server's answer to any call. It carries the error itself, because net/rpc would reduce an error to
// its text and so lose its summary and Fatal.
type Reply[T any] struct {
	Value T
	Error *problem.Error
	Fatal bool // a kernel's fault has made the OpenCL context unusable
}

func (r *Reply[T]) setError(err error) {
	if err != nil {
		r.Error = new(problem.Of(err))
		r.Fatal = compute.Faulted(err)
	}
}

func (r *Reply[T]) err() error {
	if r.Error == nil {
		return nil
	}
	return *r.Error
}

// connect takes ownership of one end of the socket pair. Unlike closing the file, closing the connection interrupts
// a read, which net/rpc relies on.
func connect(fd int) (net.Conn, error) {
	file := os.NewFile(uintptr(fd), role)
	defer file.Close()
	return net.FileConn(file)
}

// sharedMemory is the memory through which pictures and vertices cross. Only the parent makes its file larger.
type sharedMemory struct {
	file  *os.File
	bytes []byte
}

// mapAtLeast maps the file again if the present mapping is smaller than size.
func (r *sharedMemory) mapAtLeast(size int) (err error) {
	if size > len(r.bytes) {
		_ = unix.Munmap(r.bytes)
		r.bytes, err = unix.Mmap(int(r.file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	return err
}
