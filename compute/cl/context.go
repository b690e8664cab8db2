package cl

// #include "loader.h"
import "C"

import "unsafe"

// Context is a cl_context with a single device.
type Context struct{ id C.cl_context }

// NewContext makes a context, which shares with GL unless gl is zero.
func NewContext(d Device, gl GLContext) (Context, error) {
	defer C.ks_restore_signals()
	var code C.cl_int
	id := C.ks_clCreateContext(&gl.properties(d.Platform)[0], d.id, &code)
	return Context{id}, check("clCreateContext", code)
}

// Pointer returns the native handle.
func (c Context) Pointer() unsafe.Pointer { return unsafe.Pointer(c.id) }

// Close frees the context.
func (c *Context) Close() {
	if c.id != nil {
		C.ks_clReleaseContext(c.id)
		c.id = nil
	}
}

// Sampler is a cl_sampler.
type Sampler struct{ id C.cl_sampler }

// AddressMode is a cl_addressing_mode: what a read outside an image gives.
type AddressMode uint32

// The addressing modes.
const (
	AddressNone           AddressMode = C.CL_ADDRESS_NONE
	AddressClampToEdge    AddressMode = C.CL_ADDRESS_CLAMP_TO_EDGE
	AddressClamp          AddressMode = C.CL_ADDRESS_CLAMP
	AddressRepeat         AddressMode = C.CL_ADDRESS_REPEAT
	AddressMirroredRepeat AddressMode = C.CL_ADDRESS_MIRRORED_REPEAT
)

// SamplerDesc describes a sampler.
type SamplerDesc struct {
	Normalized bool // coordinates run from 0 to 1, rather than in pixels
	Linear     bool // reads are filtered, rather than taking the nearest pixel
	Address    AddressMode
}

// NewSampler makes a sampler.
func (c Context) NewSampler(s SamplerDesc) (Sampler, error) {
	normalized := C.cl_bool(C.CL_FALSE)
	if s.Normalized {
		normalized = C.CL_TRUE
	}
	filter := C.cl_filter_mode(C.CL_FILTER_NEAREST)
	if s.Linear {
		filter = C.CL_FILTER_LINEAR
	}
	var code C.cl_int
	id := C.ks_clCreateSampler(c.id, normalized, C.cl_addressing_mode(s.Address), filter, &code)
	return Sampler{id}, check("clCreateSampler", code)
}

// Close frees the sampler.
func (s *Sampler) Close() {
	if s.id != nil {
		C.ks_clReleaseSampler(s.id)
		s.id = nil
	}
}

// Queue is an in-order cl_command_queue.
type Queue struct{ id C.cl_command_queue }

// NewQueue makes a queue. Only a profiling queue's events have durations.
func (c Context) NewQueue(d Device, profiling bool) (Queue, error) {
	var properties C.cl_command_queue_properties
	if profiling {
		properties = C.CL_QUEUE_PROFILING_ENABLE
	}
	var code C.cl_int
	id := C.ks_clCreateCommandQueue(c.id, d.id, properties, &code)
	return Queue{id}, check("clCreateCommandQueue", code)
}

// Flush starts the queued commands.
func (q Queue) Flush() error { return check("clFlush", C.ks_clFlush(q.id)) }

// Finish waits for the queued commands.
func (q Queue) Finish() error { return check("clFinish", C.ks_clFinish(q.id)) }

// Close frees the queue.
func (q *Queue) Close() {
	if q.id != nil {
		C.ks_clReleaseCommandQueue(q.id)
		q.id = nil
	}
}
