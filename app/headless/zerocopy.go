package headless

import (
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
)

// zeroCopy lets kernels on a CPU device read the very picture that a decoder has filled, and write the picture that an encoder
// will take. The GL textures are bypassed, since nobody looks at them in a render.
type zeroCopy struct {
	state     *jobState
	engine    *engine.Engine
	workspace *workspace.Workspace
	inputs    []*pixel.Image // By input, the picture that the kernels read. It is kept until the next picture replaces it.
}

// attachInputs gives the kernels the frame's new pictures.
func (z *zeroCopy) attachInputs(frame *inputFrame) error {
	for input, picture := range frame.pictures {
		if picture == nil || !z.workspace.Inputs[input].Moves {
			continue
		}
		if resource := z.engine.InputResource(input); resource >= 0 {
			if err := z.attachOrUpload(resource, picture); err != nil {
				return err
			}
			z.engine.Schedule.FileChanged(input)
		}

		if z.inputs[input] != nil {
			z.state.pool.Put(z.inputs[input])
		}
		z.inputs[input] = picture
	}
	return nil
}

func (z *zeroCopy) attachOrUpload(resource int, picture *pixel.Image) error {
	e := z.engine
	if e.UseHostMemory(resource, picture.Pix) {
		return nil
	}
	e.StopUsingHostMemory(resource)
	texture := e.Texture(resource)
	if texture == nil {
		return nil
	}
	return e.Tracer.TimeOnGL("upload", func() error { return texture.Write(picture) })
}

// attachResults returns, by output, the pictures that the frame's kernels will write in place. The other outputs go to their
// textures. A nil zeroCopy attaches nothing.
func (z *zeroCopy) attachResults(frame *inputFrame) map[int]*pixel.Image {
	if z == nil {
		return nil
	}
	// A result that stays the same over many frames is better kept in its texture than computed again for each frame.
	manyFrames := len(z.state.tasks) > 1 || frame.task.framesToWrite > 1
	if manyFrames && !z.changesEveryResult(frame) {
		return nil
	}

	e := z.engine
	pictures := map[int]*pixel.Image{}
	for output, resource := range e.Plan.Results {
		if !e.CanUseHostMemory(resource) || !frame.task.writes(output, frame.number) {
			continue
		}
		texture := e.Texture(resource)
		if texture == nil { // The result is a buffer.
			continue
		}
		picture := z.state.pool.Get(texture.Size(), texture.Format())
		if e.UseHostMemory(resource, picture.Pix) {
			pictures[output] = picture
		}
	}
	return pictures
}

// detachResults takes the pictures of attachResults back from the engine.
func (z *zeroCopy) detachResults(pictures map[int]*pixel.Image) {
	if len(pictures) == 0 || z.engine.Lost {
		return
	}
	for output := range pictures {
		z.engine.StopUsingHostMemory(z.engine.Plan.Results[output])
	}
	z.engine.Schedule.ResultsTaken()
}

// changesEveryResult reports whether every result depends on the clock, or on a picture that is new in this frame.
func (z *zeroCopy) changesEveryResult(frame *inputFrame) bool {
	tasks := z.engine.Plan.Tasks
	changes := make([]bool, len(tasks))
	isNew := func(input int) bool { return frame.pictures[input] != nil && z.workspace.Inputs[input].Moves }
	for i, t := range tasks {
		readsChanged := slices.ContainsFunc(t.After, func(earlier int) bool { return changes[earlier] })
		changes[i] = t.UsesClock || readsChanged || slices.ContainsFunc(t.Files, isNew)
		if t.WritesResult && !changes[i] {
			return false
		}
	}
	return true
}
