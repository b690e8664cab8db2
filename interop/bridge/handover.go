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
// A handover is costly, so take all of a frame's objects in one call; a second call before Release is an error.
func (b *Bridge) Acquire(objects ...*Object) error {
	return b.do("acquire", func() error {
		if len(b.held) > 0 {
			return fmt.Errorf("%v: %w", b.held[0], ErrAcquired)
		}
		shared := make([]*interop.Object, len(objects))
		for i, o := range objects {
			switch err := b.owns(o); {
			case err != nil:
				return err
			case o.shared == nil:
				return fmt.Errorf("%v is not shared with GL, and needs no acquire", o)
			case slices.Contains(objects[:i], o):
				return fmt.Errorf("%v is listed twice", o)
			}
			if err := o.intact(); err != nil {
				return err
			}
			shared[i] = o.shared
			if o.access != WriteOnly {
				o.shared.Touch()
			}
		}
		if err := b.inner.Acquire(shared); err != nil {
			return err
		}
		b.held = append(b.held, objects...)
		return nil
	})
}

// Release waits for the queued kernels, and hands back what Acquire took.
// With ErrInUse or ErrThread the objects stay acquired; after any other error GL has them.
func (b *Bridge) Release() error { return b.do("release", b.release) }

func (b *Bridge) release() error {
	if len(b.held) == 0 {
		return fmt.Errorf("nothing is acquired: %w", ErrNotAcquired)
	}
	var harmed error
	for _, o := range b.held {
		if o.views.Load() > 0 {
			return fmt.Errorf("%v: %w", o, ErrInUse)
		}
		harmed = cmp.Or(harmed, o.intact())
	}
	b.held = b.held[:0]
	// GL would wait for ever on the release of a kernel that has faulted.
	finished := b.finish()
	if b.fault != nil {
		b.inner.Abandon()
		return b.fault
	}
	return cmp.Or(harmed, finished, b.inner.Release())
}

// finish waits for the queue, and notes a fault.
func (b *Bridge) finish() error {
	defer cl.FlushPrints()
	err := b.inner.CL.Queue.Finish()
	if compute.Faulted(err) {
		b.fault = fmt.Errorf("the OpenCL context is lost: %w", compute.ExplainFault(err))
		return b.fault
	}
	return err
}

func (b *Bridge) owns(o *Object) error {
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
