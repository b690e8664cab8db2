package engine

import (
	"errors"
	"slices"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// ErrNoPicture is the error of a command that needs a finished frame before there is one.
var ErrNoPicture = errors.New("there is no picture yet")

// Texture returns the texture of one of the plan's resources, or nil if the resource has no texture.
func (e *Engine) Texture(resource int) *render.Texture { return e.slots[resource].texture }

// Result returns the texture of the first result, which the running frame or the last frame writes.
func (e *Engine) Result() *render.Texture { return e.Texture(e.Plan.Result) }

// ResultSize returns the size of the plan's first result.
func (e *Engine) ResultSize() pixel.Size { return e.Plan.Resources[e.Plan.Result].Layout.Size }

// Front returns the result of the last frame that Frame.Start has finished, or nil. No running frame writes to it.
// For a volume it returns the picture that SetVolumeView has chosen.
func (e *Engine) Front() *render.Texture {
	if e.front == nil {
		return nil
	}
	if e.front.texture.Size().IsVolume() {
		return e.volumePicture.texture
	}
	return e.front.texture
}

// FrontSize returns the size of Front, or 1x1 if there is no front result.
func (e *Engine) FrontSize() pixel.Size {
	if e.Front() == nil {
		return pixel.Size{W: 1, H: 1}
	}
	return e.Front().Size()
}

// swapResults makes the finished result the front one. prepareBackResult must be called before the next frame.
func (e *Engine) swapResults() error {
	e.front, e.slots[e.Plan.Result] = e.slots[e.Plan.Result], e.front
	e.Schedule.ResultsTaken()
	return e.drawVolumePicture()
}

// prepareBackResult replaces the result's slot if the swap has left none there, or one of an earlier plan's size.
func (e *Engine) prepareBackResult() (err error) {
	back := e.slots[e.Plan.Result]
	wanted := e.Plan.Resources[e.Plan.Result]
	if back != nil && back.resource == wanted {
		return nil
	}
	if err := e.drain(); err != nil {
		return err
	}
	back.close()
	e.slots[e.Plan.Result], err = e.newSlot(wanted)
	return err
}

// InputResource returns the index of the resource that holds an input, or -1 if nothing reads the input.
func (e *Engine) InputResource(input int) int {
	return slices.IndexFunc(e.Plan.Resources, func(r plan.Resource) bool { return r.Lifetime == plan.Input && r.Input == input })
}

// InputTexture returns the texture of an input, or nil if nothing reads the input.
func (e *Engine) InputTexture(input int) *render.Texture {
	resource := e.InputResource(input)
	if resource < 0 {
		return nil
	}
	return e.Texture(resource)
}

// SetInputPicture uploads a new picture for an input. The picture must have the size and format that were planned for.
func (e *Engine) SetInputPicture(input int, picture *pixel.Image) error {
	for _, s := range e.slots {
		if s == nil || s.resource.Lifetime != plan.Input || s.resource.Input != input {
			continue
		}
		if err := s.fill(picture); err != nil {
			return err
		}
	}
	e.Schedule.FileChanged(input)
	return nil
}

// ReadBuffer returns a range of a buffer's bytes. It returns nil if the buffer is in a worker that has not run the plan yet.
func (e *Engine) ReadBuffer(resource, from, to int) ([]byte, error) {
	s := e.slots[resource]
	switch {
	case s.buffer != nil:
		return s.buffer.ReadPart(from, to)
	case !e.RunsInWorker():
		data := make([]byte, to-from)
		return data, e.Bridge.CL.Read(s.memory, from, data)
	case e.workers.main.loaded == e.Plan:
		return e.workers.main.worker.Read(worker.ReadRequest{Resource: resource, From: from, To: to})
	}
	return nil, nil
}

// Upload returns a new texture that holds the picture.
func Upload(picture *pixel.Image) (*render.Texture, error) {
	texture, err := render.NewTexture(picture.Size, picture.Format, nil)
	if err != nil {
		return nil, err
	}
	if err := texture.Write(picture); err != nil {
		texture.Close()
		return nil, err
	}
	return texture, nil
}
