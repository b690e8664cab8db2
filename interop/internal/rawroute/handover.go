package rawroute

import (
	"cmp"
	"runtime"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// Manner is a way of handing over that the bridge does not have. On routes other than share only Aside counts, for the kernels.
type Manner struct {
	Aside  func(work func() error) error // runs the OpenCL calls somewhere else; may be nil
	Fence  bool                          // the acquire waits for a GL fence, in place of glFinish
	Follow bool                          // GL waits for the release's event, in place of clFinish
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

func (r *Rig) aside(work func() error) error {
	if r.Manner == nil || r.Manner.Aside == nil {
		return work()
	}
	return r.Manner.Aside(work)
}

// Around hands the twins to OpenCL for the work, and back.
func (r *Rig) Around(work func() error, twins ...*Twin) error {
	var mems []cl.Mem
	var buffers, textures []uint32
	for _, w := range twins {
		mems = append(mems, cmp.Or(w.shape.Buffer, w.Mem))
		if w.Target.Linear() {
			buffers = append(buffers, w.Buffer)
		} else {
			textures = append(textures, w.Name)
		}
	}
	switch {
	case r.route() == interop.Copy:
		return r.copyAround(twins, work)
	case r.route() == interop.Share && r.Manner != nil:
		return r.shareAround(mems, work)
	}
	return r.Bridge.Around(mems, buffers, textures, func() error { return r.aside(work) })
}

func (r *Rig) copyAround(twins []*Twin, work func() error) error {
	queue := r.Bridge.CL.Queue
	for _, w := range twins {
		raw := make([]byte, w.Bytes())
		if err := cmp.Or(w.ReadRaw(raw), queue.WriteShaped(w.Mem, w.shape, raw)); err != nil {
			return err
		}
	}
	err := r.aside(work)
	for i := 0; i < len(twins) && err == nil; i++ {
		raw := make([]byte, twins[i].Bytes())
		err = cmp.Or(queue.ReadShaped(twins[i].Mem, twins[i].shape, raw), twins[i].WriteRaw(raw))
	}
	return err
}

func (r *Rig) shareAround(mems []cl.Mem, work func() error) error {
	m := r.Manner
	context := r.Bridge.CL.CL
	queue := r.Bridge.CL.Queue
	var drawn, computed render.Fence
	var ready, released cl.Event
	defer func() {
		ready.Close()
		drawn.Close()
		computed.Close()
		released.Close()
	}()
	if m.Fence {
		drawn.Set()
	} else {
		render.Finish()
	}
	err := r.aside(func() error {
		events, _ := r.Device.GLEvents()
		if m.Fence {
			if err := events.FromFence(context, drawn.Handle(), &ready); err != nil {
				return err
			}
		}
		if err := queue.AcquireGL(mems, ready); err != nil {
			return err
		}
		if err := cmp.Or(work(), queue.ReleaseGL(mems, &released), queue.Flush()); err != nil || m.Follow {
			return err
		}
		return released.Wait()
	})
	if err != nil || !m.Follow {
		return err
	}
	return computed.Follow(context.Pointer(), released.Pointer())
}
