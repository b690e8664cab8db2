package engine

import (
	"fmt"
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
)

// SharedObject describes an object that GL and OpenCL both use.
type SharedObject struct {
	Name     string
	Size     string
	GL       string // The object's kind, name and format in GL, as the driver reports them.
	OpenCL   string // The object's format in OpenCL.
	Writes   bool   // Kernels write to the object.
	Acquired bool   // OpenCL owns the object at this moment.
}

// SharedObjects lists the shared objects of the plan, and the front result. running is the frame under way, or nil.
func (e *Engine) SharedObjects(running *Frame) (objects []SharedObject) {
	for resource, s := range append(slices.Clone(e.slots), e.front) {
		if s == nil || !s.resource.GL || !s.resource.CL {
			continue
		}

		object := s.describe()
		switch {
		case s.shared != nil:
			object.Acquired = s.shared.Acquired()
		case s.texture == nil && s.buffer == nil: // Only the worker has the object.
			object.Acquired = true
		case running != nil && running.waiting == kernelsInWorker:
			object.Acquired = slices.Contains(e.stages[running.stage].Shared, resource)
		}
		if s == e.front {
			object.Name += ", on screen"
		}
		objects = append(objects, object)
	}
	return objects
}

func (s *slot) describe() SharedObject {
	if s.description != nil {
		return *s.description
	}
	layout := s.resource.Layout
	object := SharedObject{Name: s.resource.Name, Writes: s.resource.Writes}

	object.Size = layout.Size.String()
	object.OpenCL = compute.ImageFormat(layout.Format).String()
	if layout.Storage != plan.Image {
		object.Size = fmt.Sprintf("%d bytes", layout.Bytes())
		object.OpenCL = fmt.Sprintf("buffer of %d × %d bytes", layout.Size.Pixels(), layout.Stride())
	}
	if s.shared == nil {
		object.OpenCL += ", in the child"
	} else if s.texture != nil {
		object.OpenCL = s.shared.Format().String()
		if s.shared.Copied() {
			object.OpenCL += ", copied"
		}
	}

	switch {
	case s.texture != nil:
		object.GL = fmt.Sprintf("texture %d, %s", s.texture.Name(), s.texture.InternalFormat())
	case s.buffer != nil:
		object.GL = fmt.Sprintf("buffer %d", s.buffer.Name())
	default:
		object.GL = "none"
	}
	s.description = &object
	return object
}
