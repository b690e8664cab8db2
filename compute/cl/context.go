package cl

// #include "loader.h"
import "C"

import (
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// Context is a cl_context of one device.
type Context struct{ id C.cl_context }

// NewContext makes a context, which shares with GL unless gl is zero.
func NewContext(d Device, gl GLContext) (Context, error) {
	defer C.ks_restore_signals()
	var code C.cl_int
	id := C.ks_clCreateContext(&gl.properties(d.Platform)[0], d.id, &code)
	return Context{id}, check("clCreateContext", code)
}

// Pointer is the native handle.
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

// NewSampler makes a sampler with pixel coordinates, clamping to the edge and no filtering.
//
// Deprecated: it is NewSamplerFor of the zero value.
func (c Context) NewSampler() (Sampler, error) { return c.NewSamplerFor(pixel.Sampling{}) }

var addressModes = [...]C.cl_addressing_mode{
	pixel.Edge: C.CL_ADDRESS_CLAMP_TO_EDGE, pixel.Border: C.CL_ADDRESS_CLAMP, pixel.Repeat: C.CL_ADDRESS_REPEAT,
	pixel.Mirror: C.CL_ADDRESS_MIRRORED_REPEAT, pixel.Unchecked: C.CL_ADDRESS_NONE,
}

// NewSamplerFor makes any sampler.
func (c Context) NewSamplerFor(s pixel.Sampling) (Sampler, error) {
	normalized := C.cl_bool(C.CL_FALSE)
	filter := C.cl_filter_mode(C.CL_FILTER_NEAREST)
	if s.Normalized {
		normalized = C.CL_TRUE
	}
	if s.Linear {
		filter = C.CL_FILTER_LINEAR
	}
	var code C.cl_int
	id := C.ks_clCreateSampler(c.id, normalized, addressModes[s.Outside], filter, &code)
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
