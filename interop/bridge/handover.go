package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop"
)

// Acquire hands textures and buffers to OpenCL, with all that GL has written to them. GL may not use them until Release.
// A handover is costly, so acquire all of a frame's objects in one call. A second call before Release is an error.
func (b *Bridge) Acquire(objects ...*Object) error {
	return b.do("acquire", func() error {
		if len(b.acquired) > 0 {
			return fmt.Errorf("%v: %w", b.acquired[0], ErrAcquired)
		}

		shared := make([]*interop.Object, len(objects))
		for i, o := range objects {
			err := b.checkOwned(o)
			switch {
			case err != nil:
				return err
			case o.shared == nil:
				return fmt.Errorf("%v is not shared with GL, and needs no acquire", o)
			case slices.Contains(objects[:i], o):
				return fmt.Errorf("%v is listed twice", o)
			}
			if err := o.checkUnchanged(); err != nil {
				return err
			}
			shared[i] = o.shared
			if o.access != WriteOnly {
				o.shared.MarkChanged()
			}
		}

		if err := b.inner.Acquire(shared); err != nil {
			return err
		}
		b.acquired = append(b.acquired, objects...)
		return nil
	})
}

// Release waits for the queued kernels, and hands the acquired objects back to GL.
// After ErrInUse or ErrThread the objects are still acquired. After any other error GL owns them.
func (b *Bridge) Release() error { return b.do("release", b.release) }

func (b *Bridge) release() error {
	if len(b.acquired) == 0 {
		return fmt.Errorf("nothing is acquired: %w", ErrNotAcquired)
	}

	var changedErr error
	for _, o := range b.acquired {
		if o.views.Load() > 0 {
			return fmt.Errorf("%v: %w", o, ErrInUse)
		}
		changedErr = cmp.Or(changedErr, o.checkUnchanged())
	}
	b.acquired = b.acquired[:0]

	// The queue is finished first, because GL would wait for ever for a release that follows a faulted kernel.
	finishErr := b.finish()
	if b.fault != nil {
		b.inner.Abandon()
		return b.fault
	}
	return cmp.Or(changedErr, finishErr, b.inner.Release())
}

// finish waits for the queue, and sets b.fault if a kernel has killed the context.
func (b *Bridge) finish() error {
	defer cl.FlushPrints()
	err := b.inner.CL.Queue.Finish()
	if compute.Faulted(err) {
		b.fault = fmt.Errorf("the OpenCL context is lost: %w", compute.ExplainFault(err))
		return b.fault
	}
	return err
}

// checkOwned returns an error unless o is an open object of this bridge.
func (b *Bridge) checkOwned(o *Object) error {
	switch {
	case o == nil || o.bridge == nil:
		return errors.New("an object is nil or was not made by a bridge")
	case o.bridge != b:
		return fmt.Errorf("%v belongs to another bridge", o)
	case o.memory == nil:
		return fmt.Errorf("%v %w", o, ErrClosed)
	}
	return nil
}
