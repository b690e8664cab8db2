// Package worker builds and runs kernels in a child process, whose crash or hang costs no more than that process.
//
// The child has an OpenCL context and no GL. Builds and frames each have a line of their own, so neither waits for the other.
// Pictures and vertices cross in shared memory.
package worker

import (
	"encoding/gob"
	"os"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

const job = "worker"

// The child's descriptors.
const (
	buildsFD = 3 + iota
	framesFD
	boardFD
	roomFD
)

// Built is a program as far as another process can use it.
type Built struct {
	Kernels  []signature.Kernel
	Warnings []string
	Binary   []byte
}

// Load gives a tenant a plan. Memory that suits the new plan keeps its contents.
type Load struct {
	Tenant  int
	Plan    *plan.Plan
	Sources map[int]*source.Source // by Step.Node
}

// Stage is an order to run one stage of a tenant's plan.
type Stage struct {
	Tenant, Stage int
	Values        plan.Values
	Swap          bool // the clock has moved on
	Check         bool
	In, Out       []Move
}

// Move is a whole resource, and where it lies in the shared memory.
type Move struct{ Resource, From, To int }

// Outcome is what a stage did.
type Outcome struct {
	Spans    []compute.Span
	Findings []kernelcheck.Finding
}

// Excerpt is a range of bytes of a tenant's buffer.
type Excerpt struct{ Tenant, Resource, From, To int }

type request struct {
	Build   *source.Source
	Binary  bool
	Load    *Load
	Stage   *Stage
	Excerpt *Excerpt
}

type reply struct {
	Error   string
	Fatal   bool // the context is dead
	Built   Built
	Outcome Outcome
	Data    []byte
}

type line struct {
	file *os.File
	out  *gob.Encoder
	in   *gob.Decoder
}

func newLine(file *os.File) line { return line{file, gob.NewEncoder(file), gob.NewDecoder(file)} }

// room is the shared memory. Only the parent makes it larger.
type room struct {
	file  *os.File
	bytes []byte
}

func (r *room) reach(size int) (err error) {
	if size > len(r.bytes) {
		_ = unix.Munmap(r.bytes)
		r.bytes, err = unix.Mmap(int(r.file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	return err
}
