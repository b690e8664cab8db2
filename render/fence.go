package render

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Fence is a GL sync object. The zero value has been passed already.
type Fence struct{ sync uintptr }

// liveFences is counted here, since GL has no way to list them.
var liveFences atomic.Int64

// Set closes the fence and puts a new one behind the commands so far. It is flushed, so that others can wait for it.
func (f *Fence) Set() {
	f.adopt(gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0))
	gl.Flush()
}

// Follow closes the fence and makes later GL commands wait, on the device, for another API's event.
// It needs GL_ARB_cl_event, whose two handles these are.
func (f *Fence) Follow(context, event unsafe.Pointer) error {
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

// Handle is the native GLsync.
func (f *Fence) Handle() uintptr { return f.sync }

// Wait blocks until the fence is passed.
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

// Passed is Wait without the waiting.
func (f *Fence) Passed() bool {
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
