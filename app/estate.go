package app

import (
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// heirloom is the contents of a resource with state, on their way to another bridge.
type heirloom struct {
	resource plan.Resource
	data     []byte
}

// bequeath reads the state, for the next plan that is loaded. The device is idle.
func (e *engine) bequeath() (err error) {
	if e.remote != nil || e.plan == nil || e.newState {
		return nil
	}
	var estate []heirloom
	for _, s := range e.slots {
		if s == nil || s.resource.Life != plan.State {
			continue
		}
		h := heirloom{s.resource, make([]byte, s.resource.Layout.Bytes())}
		layout := s.resource.Layout
		switch {
		case s.buffer != nil:
			h.data, err = s.buffer.Read()
		case s.texture != nil:
			err = s.texture.Read(&pixel.Image{Size: layout.Size, Format: layout.Format, Pix: h.data})
		default:
			err = e.bridge.CL.Read(s.memory, 0, h.data)
		}
		estate = append(estate, h)
		if err != nil {
			return err
		}
	}
	e.estate = estate
	return nil
}

// inherit fills a new slot with state, if there is any for it.
func (e *engine) inherit(s *slot) bool {
	i := slices.IndexFunc(e.estate, func(h heirloom) bool { return h.resource == s.resource })
	if i < 0 {
		return false
	}
	data := e.estate[i].data
	layout := s.resource.Layout
	e.estate = slices.Delete(e.estate, i, i+1)
	switch {
	case s.buffer != nil:
		return s.buffer.Write(data) == nil
	case s.texture != nil:
		return s.texture.Write(&pixel.Image{Size: layout.Size, Format: layout.Format, Pix: data}) == nil
	}
	return e.bridge.CL.Write(s.memory, data) == nil
}
