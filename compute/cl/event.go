package cl

/*
#include "loader.h"

static cl_int wait_for(cl_event e) { return ks_clWaitForEvents(1, &e); }

static cl_long duration(cl_event e) {
    cl_ulong start, end;
    if (ks_clGetEventProfilingInfo(e, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        ks_clGetEventProfilingInfo(e, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) || end < start)
        return -1;
    return end - start;
}

static cl_ulong moment(cl_event e, cl_profiling_info which) {
    cl_ulong ns = 0;
    ks_clGetEventProfilingInfo(e, which, sizeof ns, &ns, NULL);
    return ns;
}

static int waiting(cl_event e) {
    cl_int status;
    return !ks_clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL) && status > CL_RUNNING;
}
*/
import "C"

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// Event is a cl_event. A call that takes a *Event closes the event there and puts a new one in its place;
// with nil it makes none. Only the first such call allocates.
type Event struct {
	id   C.cl_event
	cell *C.cl_event // apart, since cgo refuses a pointer into a struct that holds Go pointers
}

var liveEvents atomic.Int64

// LiveEvents counts the events that have been made and not closed.
func LiveEvents() int { return int(liveEvents.Load()) }

// slot readies e to receive an event.
func (e *Event) slot() *C.cl_event {
	if e == nil {
		return nil
	}
	e.Close()
	if e.cell == nil {
		e.cell = new(C.cl_event)
	}
	return e.cell
}

// received follows the call that was given e's slot.
func (e *Event) received(call string, code C.cl_int) error {
	if e != nil && *e.cell != nil {
		e.id, *e.cell = *e.cell, nil
		liveEvents.Add(1)
	}
	return check(call, code)
}

// Wait blocks until the command has run. It is safe on any goroutine, and returns at once for no event.
func (e Event) Wait() error {
	if e.id == nil {
		return nil
	}
	return check("clWaitForEvents", C.wait_for(e.id))
}

// Duration is the device's time for a finished command, if the driver tells it.
func (e Event) Duration() (d time.Duration, ok bool) {
	if e.id == nil {
		return 0, false
	}
	ns := C.duration(e.id)
	return time.Duration(max(ns, 0)), ns >= 0
}

// Start is when a command that has a Duration began, on the device's own clock.
func (e Event) Start() time.Duration {
	return time.Duration(C.moment(e.id, C.CL_PROFILING_COMMAND_START))
}

// Queued is when the host queued it, on that same clock.
func (e Event) Queued() time.Duration {
	return time.Duration(C.moment(e.id, C.CL_PROFILING_COMMAND_QUEUED))
}

// Waiting reports whether the command has yet to start.
func (e Event) Waiting() bool { return e.id != nil && C.waiting(e.id) != 0 }

// Pointer is the native handle.
func (e Event) Pointer() unsafe.Pointer { return unsafe.Pointer(e.id) }

// Close frees the event.
func (e *Event) Close() {
	if e.id != nil {
		C.ks_clReleaseEvent(e.id)
		e.id = nil
		liveEvents.Add(-1)
	}
}
