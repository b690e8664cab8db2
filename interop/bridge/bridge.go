// Package bridge lets a Go program run OpenCL kernels on its OpenGL textures and buffers.
//
//	b, err := bridge.Open(bridge.Options{})               // joins the GL context that is current
//	texture, err := b.WrapTexture(name, bridge.ReadWrite) // or NewTexture
//	program, err := b.Build(source)
//	err = b.Acquire(texture)                              // OpenCL owns it now
//	err = program.Run("paint", width, height, texture)
//	err = b.Release()                                     // GL owns it again
//
// A [Bridge] makes or wraps each [Object] and builds each [Program]. Every method that returns an error must be called
// on the thread where the bridge's GL context is current, and leaves GL's state as it was. docs/library.md is the manual.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// Bridge is an OpenCL context joined to a GL context. It owns the objects and programs that it makes.
type Bridge struct {
	gl       *render.Context
	inner    *interop.Bridge
	info     Info
	headless bool // the bridge made the GL context, and has locked the goroutine to its thread
	closed   atomic.Bool
	fault    error // set once a kernel has killed the OpenCL context

	objects  []*Object // oldest first
	programs []*Program
	acquired []*Object // the objects that are acquired
}

// Open joins OpenCL to the current GLX or EGL context, and tests the route by sending pixels both ways.
// The bridge must be closed before that context is destroyed.
func Open(o Options) (*Bridge, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	gl, err := render.Current()
	if errors.Is(err, ErrThread) {
		err = fmt.Errorf("%w; make one current after runtime.LockOSThread, or use OpenHeadless", err)
	}
	if err != nil {
		return nil, wrapError("open", err)
	}
	return join(gl, o)
}

// OpenHeadless is like Open, but makes an EGL context of its own, which needs no display.
// Until Close, that context stays current and the calling goroutine stays locked to its thread.
func OpenHeadless(o Options) (b *Bridge, err error) {
	runtime.LockOSThread()
	defer func() {
		if err != nil {
			runtime.UnlockOSThread()
		}
	}()

	if _, err := render.Current(); !errors.Is(err, ErrThread) {
		return nil, wrapError("open", errors.New("a GL context is current on this thread already; "+
			"use Open, or another goroutine"))
	}

	gl, err := render.NewHeadless()
	if err != nil {
		return nil, wrapError("open", err)
	}
	b, err = join(gl, o)
	if err != nil {
		gl.Close()
		return nil, err
	}
	b.headless = true
	return b, nil
}

func join(gl *render.Context, o Options) (*Bridge, error) {
	options, err := o.toInterop()
	if err != nil {
		return nil, wrapError("open", rewordedError{err})
	}

	b := &Bridge{gl: gl}
	err = b.do("open", func() (err error) {
		b.inner, err = interop.Open(context.Background(), gl, options, nil)
		if err != nil {
			return rewordedError{err}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	b.info = rewordInfo(b.inner.Info())
	return b, nil
}

// do wraps every call that reaches a driver. It refuses a closed or faulted bridge and the wrong thread, restores GL's
// state afterwards, and names the operation in any error.
func (b *Bridge) do(what string, work func() error) error {
	if b.closed.Load() {
		return wrapError(what, fmt.Errorf("the bridge %w", ErrClosed))
	}
	return wrapError(what, b.gl.WithSavedState(func() error {
		if b.fault != nil {
			return b.fault
		}
		return work()
	}))
}

// Info returns the device and route that the bridge uses, and the reasons for that choice.
func (b *Bridge) Info() Info {
	info := b.info
	info.Reasons = slices.Clone(info.Reasons)
	return info
}

// Native holds the bridge's OpenCL handles. The bridge owns them, so retain any handle that must outlive it.
type Native struct {
	Context unsafe.Pointer // cl_context
	Device  unsafe.Pointer // cl_device_id
	Queue   unsafe.Pointer // the in-order cl_command_queue that runs every acquire, kernel and release
}

// Native returns the OpenCL handles. They are nil after Close.
func (b *Bridge) Native() Native {
	if b.closed.Load() {
		return Native{}
	}
	c := b.inner.CL
	return Native{c.CL.Pointer(), c.Device.Pointer(), c.Queue.Pointer()}
}

// Close releases the acquired objects, and then closes the objects, the programs and the bridge. Closing twice is
// harmless. Close stops with ErrInUse at an object that has a live View, and may be called again later.
func (b *Bridge) Close() error {
	if b.closed.Load() {
		return nil
	}
	err := b.do("close the bridge", b.close)
	switch {
	case errors.Is(err, ErrThread) || errors.Is(err, ErrInUse):
		return err
	case b.fault == nil: // NVIDIA never returns from freeing a dead context
		b.gl.Close()
	}
	b.closed.Store(true)
	if b.headless {
		runtime.UnlockOSThread()
	}
	return err
}

func (b *Bridge) close() (err error) {
	// Objects that are not shared with GL go first, newest first, because a wrapped tensor may be a view of an older object.
	for _, o := range slices.Backward(slices.Clone(b.objects)) {
		if o.shared == nil {
			if err := o.close(); err != nil {
				return err
			}
		}
	}

	if len(b.acquired) > 0 {
		err = b.release()
		if errors.Is(err, ErrInUse) || b.fault != nil {
			return err
		}
	}

	for len(b.objects) > 0 {
		if err := b.objects[0].close(); err != nil {
			return err
		}
	}
	for len(b.programs) > 0 {
		b.programs[0].close()
	}
	b.inner.Close()
	return err
}
