package interop

import (
	"errors"
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/render"
)

// share is cl_khr_gl_sharing: OpenCL works on GL's own storage.
type share struct {
	context *compute.Context
	sync    Sync
	events  cl.GLEvents
	follows bool // GL can wait for an event on the device

	drawn, computed render.Fence
	ready, released cl.Event
}

// Sharing names a GL context for cl_khr_gl_sharing.
func Sharing(gl *render.Context) cl.GLContext {
	if gl.Binding == render.EGL {
		return cl.GLContext{Context: gl.Handle, EGLDisplay: gl.Display}
	}
	return cl.GLContext{Context: gl.Handle, GLXDisplay: gl.Display}
}

// checkSharing asks the driver, since NVIDIA shares without listing the extension and PoCL accepts a context that cannot.
func checkSharing(device cl.Device, gl cl.GLContext) error {
	runs, err := device.Runs(gl)
	switch {
	case err != nil:
		return fmt.Errorf("%s does not share with this GL context: %w", device.Name, err)
	case !runs && !device.Lists("cl_khr_gl_sharing"):
		return fmt.Errorf("%s lacks cl_khr_gl_sharing", device.Name)
	case !runs:
		return fmt.Errorf("the driver says that this GL context does not run on %s", device.Name)
	}
	return nil
}

func newShare(gl *render.Context, context *compute.Context, info *Info) (*share, error) {
	events, hasEvents := context.Device.GLEvents()
	switch {
	case info.Sync == "" && hasEvents:
		info.Sync = Implicit
	case info.Sync == "":
		info.Sync = Finish
	case info.Sync != Finish && !hasEvents:
		return nil, fmt.Errorf("%s lacks cl_khr_gl_event, which --sync %s needs", context.Device.Name, info.Sync)
	}
	s := &share{context: context, sync: info.Sync, events: events, follows: gl.Has("GL_ARB_cl_event") && !info.Emulated}
	if s.sync == Events && !s.follows {
		info.Reasons = append(info.Reasons, "the host waits for the release event: GL cannot, without GL_ARB_cl_event and a driver that shares")
	}
	return s, nil
}

func (s *share) create(o *Object) (err error) {
	if err := o.createInGL(); err != nil {
		return err
	}
	render.Finish() // the storage must exist before OpenCL looks for it
	if o.Texture != nil {
		o.mem, err = s.context.CL.FromGLTexture(o.Texture.Name(), o.access)
	} else {
		o.mem, err = s.context.CL.FromGLBuffer(o.Buffer.Name(), o.access)
	}
	return err
}

func (s *share) acquire(h *held) error {
	switch s.sync {
	case Finish:
		render.Finish()
	case Events:
		s.ready.Close() // an event must not outlive its fence
		s.drawn.Set()
		if err := s.events.FromFence(s.context.CL, s.drawn.Handle(), &s.ready); err != nil {
			return err
		}
	}
	return s.context.Queue.AcquireGL(h.mems, s.ready)
}

func (s *share) release(h *held) error {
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
	if !s.follows {
		return s.released.Wait()
	}
	return s.computed.Follow(s.context.CL.Pointer(), s.released.Pointer())
}

func (s *share) close() {
	s.ready.Close()
	s.drawn.Close()
	s.computed.Close()
	s.released.Close()
}
