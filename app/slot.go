package app

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// slot is the memory of one resource: GL's, OpenCL's, or shared.
type slot struct {
	resource plan.Resource
	shared   *interop.Object
	texture  *render.Texture
	buffer   *render.Buffer
	memory   *compute.Memory
	holds    *pixel.Image // the picture in an input
	drawn    bool         // since a worker last got it

	described *Shared
}

func (e *engine) newSlot(r plan.Resource) (s *slot, err error) {
	s = &slot{resource: r}
	bridge := e.bridge
	switch {
	case e.remote != nil && (!r.GL || r.Life == plan.Input && !r.Shaded): // the worker has it
	case e.remote != nil && r.Layout.Storage != plan.Image:
		s.buffer, err = render.NewBuffer(r.Layout.Bytes(), nil)
	case r.GL && r.CL && e.remote == nil:
		s.shared, err = bridge.NewObject(r.Name, r.Layout, r.Writes)
		if err == nil {
			s.texture = s.shared.Texture
			s.buffer = s.shared.Buffer
			s.memory = s.shared.Memory
		}
	case r.GL:
		s.texture, err = render.NewTexture(r.Layout.Size, r.Layout.Format, nil)
	default:
		var mem cl.Mem
		mem, err = bridge.CL.Allocate(r.Layout, cl.ReadWrite)
		s.memory = compute.Adopt(mem, r.Layout, nil)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// fill uploads a picture unless the slot holds it already.
func (s *slot) fill(picture *pixel.Image) error {
	if s.holds == picture {
		return nil
	}
	s.holds = picture
	if s.texture == nil {
		return nil
	}
	return s.texture.Write(picture)
}

// reclaim ends the loan of host memory to the slot, if there is one.
func (s *slot) reclaim() {
	if s.shared != nil {
		s.shared.Reclaim()
	}
}

// close needs a drained bridge.
func (s *slot) close() {
	switch {
	case s == nil:
	case s.shared != nil:
		s.shared.Close()
	case s.texture != nil:
		s.texture.Close()
	case s.buffer != nil:
		s.buffer.Close()
	case s.memory != nil:
		s.memory.Close()
	}
}
