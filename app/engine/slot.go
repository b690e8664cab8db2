package engine

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// slot is the memory of one resource of a plan. It belongs to GL, to OpenCL, or to both. A slot whose memory is in a worker
// has no handle at all.
type slot struct {
	resource plan.Resource
	shared   *interop.Object // If it is set, it owns the three handles below.
	texture  *render.Texture
	buffer   *render.Buffer
	memory   *compute.Memory

	picture     *pixel.Image  // The picture that an input's slot holds.
	drawnByGL   bool          // GL has written to the texture since a worker last got its pixels.
	description *SharedObject // A cache, since describing the slot takes calls to the drivers.
}

func (e *Engine) newSlot(r plan.Resource) (s *slot, err error) {
	s = &slot{resource: r}
	inWorker := e.RunsInWorker()
	neededByGL := r.GL && (r.Lifetime != plan.Input || r.UsedByShader)
	switch {
	case inWorker && !neededByGL:
	case (inWorker || r.GL && !r.CL) && r.Layout.Storage != plan.Image:
		s.buffer, err = render.NewBuffer(r.Layout.Bytes(), nil)
	case !inWorker && r.GL && r.CL:
		s.shared, err = e.Bridge.NewObject(r.Name, r.Layout, r.Writes)
		if err == nil {
			s.texture = s.shared.Texture
			s.buffer = s.shared.Buffer
			s.memory = s.shared.Memory
		}
	case r.GL:
		s.texture, err = render.NewTexture(r.Layout.Size, r.Layout.Format, nil)
	default:
		var mem cl.Mem
		mem, err = e.Bridge.CL.Allocate(r.Layout, cl.ReadWrite)
		s.memory = compute.Adopt(mem, r.Layout, nil)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// fill uploads a picture, unless the slot holds that picture already.
func (s *slot) fill(picture *pixel.Image) error {
	if s.picture == picture {
		return nil
	}
	s.picture = picture
	if s.texture == nil {
		return nil
	}
	return s.texture.Write(picture)
}

// asImage wraps bytes in the layout of the slot's texture.
func (s *slot) asImage(data []byte) *pixel.Image {
	return &pixel.Image{Size: s.resource.Layout.Size, Format: s.resource.Layout.Format, Pix: data}
}

// read returns all of the slot's bytes.
func (s *slot) read(context *compute.Context) ([]byte, error) {
	if s.buffer != nil {
		return s.buffer.Read()
	}
	data := make([]byte, s.resource.Layout.Bytes())
	if s.texture != nil {
		return data, s.texture.Read(s.asImage(data))
	}
	return data, context.Read(s.memory, 0, data)
}

// write replaces all of the slot's bytes. It does nothing to a slot whose memory is in a worker.
func (s *slot) write(context *compute.Context, data []byte) error {
	switch {
	case s.buffer != nil:
		return s.buffer.Write(data)
	case s.texture != nil:
		return s.texture.Write(s.asImage(data))
	case s.memory != nil:
		return context.Write(s.memory, data)
	}
	return nil
}

// close frees the memory. The bridge must have been drained. A nil slot may be closed.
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
