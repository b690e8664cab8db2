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

static cl_ulong timestamp(cl_event e, cl_profiling_info which) {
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

// Event is a cl_event. A call that takes a *Event closes the event that it holds and stores a new one in its place.
// Given nil, the call makes no event. Only the first such call on an Event allocates.
type Event struct {
	id   C.cl_event
	cell *C.cl_event // where the driver writes; allocated apart, since cgo refuses a pointer into a struct with Go pointers
}

var liveEvents atomic.Int64

// LiveEvents returns how many events have been made and not yet closed.
func LiveEvents() int { return int(liveEvents.Load()) }

// slot closes e, and returns the place where a call should write its new event.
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

// received takes the event that a call has written to e's slot, and returns the call's error.
func (e *Event) received(call string, code C.cl_int) error {
	if e != nil && *e.cell != nil {
		e.id = *e.cell
		*e.cell = nil
		liveEvents.Add(1)
	}
	return check(call, code)
}

// Wait blocks until the command has run. It is safe on any goroutine, and returns at once for a zero Event.
func (e Event) Wait() error {
	if e.id == nil {
		return nil
	}
	return check("clWaitForEvents", C.wait_for(e.id))
}

// Duration returns the time that a finished command took on the device, and whether the driver reports that time.
func (e Event) Duration() (d time.Duration, ok bool) {
	if e.id == nil {
		return 0, false
	}
	ns := C.duration(e.id)
	return time.Duration(max(ns, 0)), ns >= 0
}

// Start returns when the command began, on the device's own clock. It is valid if Duration is.
func (e Event) Start() time.Duration {
	return time.Duration(C.timestamp(e.id, C.CL_PROFILING_COMMAND_START))
}

// Queued returns when the host queued the command, on the device's own clock.
func (e Event) Queued() time.Duration {
	return time.Duration(C.timestamp(e.id, C.CL_PROFILING_COMMAND_QUEUED))
}

// Waiting reports whether the command has yet to start.
func (e Event) Waiting() bool { return e.id != nil && C.waiting(e.id) != 0 }

// Pointer returns the native handle.
func (e Event) Pointer() unsafe.Pointer { return unsafe.Pointer(e.id) }

// Close frees the event.
func (e *Event) Close() {
	if e.id != nil {
		C.ks_clReleaseEvent(e.id)
		e.id = nil
		liveEvents.Add(-1)
	}
}
