package engine

import (
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// NodePicture is the first output of a node, as the last frame has left it. At most one of Texture and Pixels is set.
type NodePicture struct {
	Texture *render.Texture // It stays the engine's, and is valid until the next frame.
	Pixels  *pixel.Image
	Space   colorspace.Space
}

// NodePicture returns a node's picture if the plan keeps it between frames in a plain layout. A picture that GL does not have
// is read back, unless it takes more than maxBytes. The engine must be idle, and the plan must have run.
func (e *Engine) NodePicture(n *workspace.Node, maxBytes int) (picture NodePicture) {
	index := e.Graph.IndexOf(n)
	if index < 0 || e.Plan.KeptOutputs[index] < 0 {
		return picture
	}
	resource := e.Plan.KeptOutputs[index]
	s := e.slots[resource]
	layout := s.resource.Layout
	picture.Space = e.Graph.Request.SpaceOf(plan.Wire{Node: index})

	isPlain := layout.Storage != plan.Buffered && layout.Format.Bytes() > 0 && layout.Border == (pixel.Size{}) && layout.White == 0
	switch {
	case !isPlain || layout.Size.IsVolume():
	case s.texture != nil:
		picture.Texture = s.texture
	case layout.UsedBytes() <= maxBytes:
		if data, err := e.ReadBuffer(resource, 0, layout.UsedBytes()); err == nil && data != nil {
			picture.Pixels = s.asImage(data)
		}
	}
	return picture
}
