package playback

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/footage"
)

// videoReaders holds an open reader for each video or sequence, so that playing does not start a decoder for every frame.
type videoReaders map[*footage.Source]*footage.FrameReader

func (v videoReaders) readerOf(source *footage.Source) *footage.FrameReader {
	if v[source] == nil {
		v[source] = &footage.FrameReader{Source: source}
	}
	return v[source]
}

// keepOnly closes the readers that none of the inputs uses.
func (v videoReaders) keepOnly(inputs []workspace.Input) {
	for source, reader := range v {
		if !slices.ContainsFunc(inputs, func(in workspace.Input) bool { return in.Footage == source }) {
			reader.Close()
			delete(v, source)
		}
	}
}

// decodeThenStart brings each moving input, and a moving reference, to the workspace's frame. It decodes one picture at a
// time in the background, and starts the frame when no picture is out of date.
func (p *Player) decodeThenStart(todo work) {
	w := p.deps.Document.Workspace
	reference := p.reference
	inputs := w.Inputs
	if reference != nil {
		inputs = append(slices.Clip(inputs), *reference)
	}
	p.videos.keepOnly(inputs)

	i := slices.IndexFunc(inputs, func(in workspace.Input) bool { return in.NeedsDecoding(w.Frame) })
	if i < 0 {
		p.startFrame(todo)
		return
	}

	source := inputs[i].Footage
	reader := p.videos.readerOf(source)
	frame := inputs[i].FrameAt(w.Frame)
	isReference := i == len(w.Inputs)
	p.decoding = true
	p.deps.Loop.Background(func() func() {
		picture, err := reader.Seek(p.deps.Loop.Context, frame, new(pixel.Pool))
		translucent := err == nil && workspace.IsTranslucent(source, picture)
		return func() {
			p.decoding = false
			switch {
			case p.deps.Document.Workspace != w || p.planOutdated:
				p.RequestRerun()
			case err != nil:
			case isReference:
				reference.Picture = picture
				reference.Frame = frame
				p.decodeThenStart(todo)
			default:
				err = p.useDecoded(i, decodedFrame{frame, picture, translucent}, todo)
			}
			if err != nil && !p.planOutdated {
				p.haltOn(err)
			}
		}
	})
}

// decodedFrame is one frame of an input, with the result of the scan for alpha.
type decodedFrame struct {
	number      int
	picture     *pixel.Image
	translucent bool
}

// useDecoded gives an input its new picture, and goes on to the next input.
func (p *Player) useDecoded(input int, frame decodedFrame, todo work) error {
	in := &p.deps.Document.Inputs[input]
	before := in.PlanFile()
	in.Picture = frame.picture
	in.Frame = frame.number
	in.Translucent = frame.translucent
	if in.PlanFile() != before { // The size, the format or the use of alpha has changed.
		return p.replanThenStart(todo)
	}

	if err := p.deps.Engine.SetInputPicture(input, frame.picture); err != nil {
		return err
	}
	p.decodeThenStart(max(todo, rerunFrame))
	return nil
}

// replanThenStart makes a plan for a frame whose inputs differ from the last frame's. The clock has already moved to that
// frame, so the frame must go on from here. If it started again, a graph with feedback would miss a step.
func (p *Player) replanThenStart(todo work) error {
	e := p.deps.Engine
	p.planOutdated = true
	if err := p.makePlan(); err != nil {
		return err
	}
	if err := e.AttachWorker(); err != nil {
		return err
	}

	if e.StateIsBlank { // The new plan could not keep the state, so the clock goes back to frame 0.
		p.RequestRerun()
		return nil
	}
	p.decodeThenStart(max(todo, rerunFrame))
	return nil
}
