package engine

import (
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// ResultIsScene reports whether GL draws geometry straight into the plan's first result.
func (e *Engine) ResultIsScene() bool { return e.resultDraw() != nil }

func (e *Engine) resultDraw() *plan.Draw {
	for _, s := range e.Plan.Stages {
		if s.Draw != nil && s.Draw.Target == e.Plan.Result {
			return s.Draw
		}
	}
	return nil
}

// RedrawScene draws the last frame's scene again in another format, and returns its pixels. The result must be a scene, and
// the engine must be idle.
func (e *Engine) RedrawScene(format pixel.Format) (*pixel.Image, error) {
	target, err := render.NewTexture(e.ResultSize(), format, nil)
	if err != nil {
		return nil, err
	}
	defer target.Close()
	if err := e.Painter.Draw(target, e.geometryOf(e.resultDraw()), e.frame.camera); err != nil {
		return nil, err
	}
	picture := pixel.NewImage(target.Size(), format)
	return picture, target.Read(picture)
}
