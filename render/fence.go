package render

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Fence is a GL sync object. The zero value counts as already signalled.
type Fence struct{ sync uintptr }

// liveFences counts the open fences for LiveObjects, because GL has no way to list them.
var liveFences atomic.Int64

// Insert replaces the fence with a new one that follows the commands so far. It flushes GL, so that other threads and
// APIs can wait for the fence.
func (f *Fence) Insert() {
	f.adopt(gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0))
	gl.Flush()
}

// FollowEvent replaces the fence with one that an OpenCL event signals, and makes later GL commands wait for that fence
// on the device. It needs GL_ARB_cl_event. The arguments are a cl_context and a cl_event.
func (f *Fence) FollowEvent(context, event unsafe.Pointer) error {
	f.adopt(gl.CreateSyncFromCLeventARB(context, event, 0))
	if f.sync == 0 {
		return errors.Join(errors.New("glCreateSyncFromCLeventARB made no fence"), check("make a fence of an event"))
	}
	gl.WaitSync(f.sync, 0, gl.TIMEOUT_IGNORED)
	return nil
}

func (f *Fence) adopt(sync uintptr) {
	f.Close()
	f.sync = sync
	if sync != 0 {
		liveFences.Add(1)
	}
}

// Handle returns the native GLsync.
func (f *Fence) Handle() uintptr { return f.sync }

// Wait blocks until the fence is signalled.
func (f *Fence) Wait() error {
	const second = 1e9
	for f.sync != 0 {
		switch gl.ClientWaitSync(f.sync, 0, second) {
		case gl.WAIT_FAILED:
			return errors.Join(errors.New("waiting for GL failed"), check("wait for a fence"))
		case gl.TIMEOUT_EXPIRED:
		default:
			f.Close()
		}
	}
	return nil
}

// Signaled reports whether the fence is signalled, without waiting.
func (f *Fence) Signaled() bool {
	if f.sync != 0 && gl.ClientWaitSync(f.sync, 0, 0) != gl.TIMEOUT_EXPIRED {
		f.Close()
	}
	return f.sync == 0
}

// Close frees the fence.
func (f *Fence) Close() {
	if f.sync != 0 {
		gl.DeleteSync(f.sync)
		f.sync = 0
		liveFences.Add(-1)
	}
}
