package interop

import (
	"errors"
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/render"
)

// shareRoute uses cl_khr_gl_sharing, by which OpenCL works on GL's own storage.
type shareRoute struct {
	context   *compute.Context
	sync      Sync
	events    cl.GLEvents
	glCanWait bool // GL can wait for an OpenCL event on the device

	// With Events sync, each direction has a GL fence and an OpenCL event, one made from the other.
	drawn, computed render.Fence
	ready, released cl.Event // ready is made from drawn, and computed from released
}

// Sharing returns a GL context's handles in the form that cl_khr_gl_sharing takes.
func Sharing(gl *render.Context) cl.GLContext {
	if gl.Binding == render.EGL {
		return cl.GLContext{Context: gl.Handle, EGLDisplay: gl.Display}
	}
	return cl.GLContext{Context: gl.Handle, GLXDisplay: gl.Display}
}

// checkSharing asks the driver whether the device can share with the GL context. Nothing else is reliable: NVIDIA shares
// without listing the extension, and PoCL accepts GL's properties for a context that cannot share.
func checkSharing(device cl.Device, gl cl.GLContext) error {
	runs, err := device.RunsGL(gl)
	switch {
	case err != nil:
		return fmt.Errorf("%s does not share with this GL context: %w", device.Name, err)
	case !runs && !device.HasExtension("cl_khr_gl_sharing"):
		return fmt.Errorf("%s lacks cl_khr_gl_sharing", device.Name)
	case !runs:
		return fmt.Errorf("the driver says that this GL context does not run on %s", device.Name)
	}
	return nil
}

func newShareRoute(gl *render.Context, context *compute.Context, info *Info) (route, error) {
	events, hasEvents := context.Device.GLEvents()
	switch {
	case info.Sync == "" && hasEvents:
		info.Sync = Implicit
	case info.Sync == "":
		info.Sync = Finish
	case info.Sync != Finish && !hasEvents:
		return nil, fmt.Errorf("%s lacks cl_khr_gl_event, which --sync %s needs", context.Device.Name, info.Sync)
	}

	s := &shareRoute{context: context, sync: info.Sync, events: events, glCanWait: gl.HasExtension("GL_ARB_cl_event") && !info.Emulated}
	if s.sync == Events && !s.glCanWait {
		info.Reasons = append(info.Reasons, "the host waits for the release event: GL cannot, without GL_ARB_cl_event and a driver that shares")
	}
	return s, nil
}

func (s *shareRoute) create(o *Object) (err error) {
	if err := o.createInGL(); err != nil {
		return err
	}
	render.Finish() // the storage must exist before OpenCL looks for it
	if o.Texture != nil {
		o.mem, err = s.context.CL.FromGLLevel(o.Texture.Name(), o.Texture.Target(), 0, o.access)
	} else {
		o.mem, err = s.context.CL.FromGLBuffer(o.Buffer.Name(), o.access)
	}
	return err
}

func (s *shareRoute) acquire(h *heldObjects) error {
	switch s.sync {
	case Finish:
		render.Finish()
	case Events:
		s.ready.Close() // an event must not outlive its fence
		s.drawn.Insert()
		if err := s.events.FromFence(s.context.CL, s.drawn.Handle(), &s.ready); err != nil {
			return err
		}
	}
	return s.context.Queue.AcquireGL(h.mems, s.ready)
}

func (s *shareRoute) release(h *heldObjects) error {
	queue := s.context.Queue
	switch s.sync {
	case Finish:
		return errors.Join(queue.ReleaseGL(h.mems, nil), queue.Finish())
	case Implicit:
		return errors.Join(queue.ReleaseGL(h.mems, nil), queue.Flush())
	}
	s.computed.Close()
	if err := errors.Join(queue.ReleaseGL(h.mems, &s.released), queue.Flush()); err != nil {
		return err
	}
	if !s.glCanWait {
		return s.released.Wait()
	}
	return s.computed.FollowEvent(s.context.CL.Pointer(), s.released.Pointer())
}

func (s *shareRoute) close() {
	s.ready.Close()
	s.drawn.Close()
	s.computed.Close()
	s.released.Close()
}
