package rawroute

import (
	"cmp"
	"runtime"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// SyncOptions is a custom way to hand objects over, which interop.Bridge does not offer. On routes other than share only
// Wrap applies, and only to the kernels.
type SyncOptions struct {
	Wrap     func(work func() error) error // runs the OpenCL calls, for example on another thread; may be nil
	Fence    bool                          // the acquire waits for a GL fence, instead of glFinish
	WaitInGL bool                          // GL waits for the release's event, instead of clFinish
}

// OnWorker runs work on a thread that has never had a GL context.
func OnWorker(work func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		done <- work()
	}()
	return <-done
}

// wrapped runs work inside the custom handover's Wrap, if there is one.
func (c *Connection) wrapped(work func() error) error {
	if c.Handover == nil || c.Handover.Wrap == nil {
		return work()
	}
	return c.Handover.Wrap(work)
}

// WithAcquired hands the objects to OpenCL, runs work, and hands them back to GL.
func (c *Connection) WithAcquired(work func() error, objects ...*SharedObject) error {
	var mems []cl.Mem
	var buffers, textures []uint32
	for _, o := range objects {
		mems = append(mems, cmp.Or(o.shape.Buffer, o.Mem)) // an image on top of a buffer is acquired through the buffer
		if o.Target.BufferBacked() {
			buffers = append(buffers, o.Buffer)
		} else {
			textures = append(textures, o.Name)
		}
	}

	switch {
	case c.route() == interop.Copy:
		return c.withCopied(objects, work)
	case c.route() == interop.Share && c.Handover != nil:
		return c.withCustomHandover(mems, work)
	}
	return c.Bridge.WithAcquired(mems, buffers, textures, func() error { return c.wrapped(work) })
}

// withCopied copies the objects from GL to OpenCL, runs work, and copies them back.
func (c *Connection) withCopied(objects []*SharedObject, work func() error) error {
	queue := c.Bridge.CL.Queue
	for _, o := range objects {
		raw := make([]byte, o.Bytes())
		if err := cmp.Or(o.ReadRaw(raw), queue.WriteShaped(o.Mem, o.shape, raw)); err != nil {
			return err
		}
	}

	err := c.wrapped(work)
	for i := 0; i < len(objects) && err == nil; i++ {
		raw := make([]byte, objects[i].Bytes())
		err = cmp.Or(queue.ReadShaped(objects[i].Mem, objects[i].shape, raw), objects[i].WriteRaw(raw))
	}
	return err
}

// withCustomHandover acquires and releases the memory on the share route, synchronising as c.Handover says.
func (c *Connection) withCustomHandover(mems []cl.Mem, work func() error) error {
	handover := c.Handover
	context := c.Bridge.CL.CL
	queue := c.Bridge.CL.Queue
	var drawn, computed render.Fence
	var ready, released cl.Event
	defer func() {
		ready.Close()
		drawn.Close()
		computed.Close()
		released.Close()
	}()

	if handover.Fence {
		drawn.Insert()
	} else {
		render.Finish()
	}

	err := c.wrapped(func() error {
		events, _ := c.Device.GLEvents()
		if handover.Fence {
			if err := events.FromFence(context, drawn.Handle(), &ready); err != nil {
				return err
			}
		}
		if err := queue.AcquireGL(mems, ready); err != nil {
			return err
		}
		err := cmp.Or(work(), queue.ReleaseGL(mems, &released), queue.Flush())
		if err != nil || handover.WaitInGL {
			return err
		}
		return released.Wait()
	})
	if err != nil || !handover.WaitInGL {
		return err
	}
	return computed.FollowEvent(context.Pointer(), released.Pointer())
}
