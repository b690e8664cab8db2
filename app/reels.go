package app

import (
	"cmp"
	"maps"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/footage"
)

// moving is the first input that has several frames, or nil.
func (w *Workspace) moving() *footage.Source {
	if i := slices.IndexFunc(w.Inputs, func(in Input) bool { return in.moves }); i >= 0 {
		return w.Inputs[i].footage
	}
	return nil
}

// pauseOnPages stops the clock if the timeline is the pages of a document, which are for reading and not for playing.
func (v *Viewer) pauseOnPages() {
	if source := v.workspace.moving(); source != nil && source.Paged() && source.Rate() == 0 {
		v.Play(false)
	}
}

// frames is the length of the timeline, or zero if it has no end.
func (w *Workspace) frames() int {
	if lead := w.moving(); lead != nil && (w.length == 0 || lead.Frames < w.length) {
		return lead.Frames
	}
	return w.length
}

// span is the frames over which a transition runs, or zero.
func (w *Workspace) span() int { return cmp.Or(w.length, w.frames()) }

func (w *Workspace) clipRate() float64 {
	for _, in := range w.Inputs {
		if in.moves && in.footage.Rate() > 0 {
			return in.footage.Rate()
		}
	}
	return 0
}

// fetch brings the moving inputs and reference to the workspace's frame, one by one, and then starts that.
func (v *Viewer) fetch(work need) {
	p := &v.player
	w := v.workspace
	clip := v.inspector.clip
	wanted := w.Inputs
	if clip != nil {
		wanted = append(slices.Clip(wanted), *clip)
	}
	p.dropReels(wanted)
	i := slices.IndexFunc(wanted, func(in Input) bool {
		return in.frame == noFrame || in.moves && in.frame != min(w.Frame, in.footage.Frames-1)
	})
	if i < 0 {
		v.start(work)
		return
	}
	from := wanted[i].footage
	frame := min(w.Frame, wanted[i].footage.Frames-1)
	isInput := i < len(w.Inputs)
	if p.reels[from] == nil {
		p.reels[from] = &footage.FrameReader{Source: from}
	}
	reel := p.reels[from]
	p.fetching = true
	v.aside(func() func() {
		picture, err := reel.Seek(v.ctx, frame, new(pixel.Pool))
		return func() {
			p.fetching = false
			switch {
			case v.workspace != w || p.outdated:
				v.want(sameFrame)
			case err != nil:
			case isInput:
				err = v.fetched(i, frame, picture, work)
			default:
				clip.picture = picture
				clip.frame = frame
				v.fetch(work)
			}
			if err != nil && !p.outdated {
				v.hold(err)
			}
		}
	})
}

func (v *Viewer) fetched(input, frame int, picture *pixel.Image, work need) error {
	in := &v.workspace.Inputs[input]
	d := v.device
	before := in.planFile()
	in.picture = picture
	in.frame = frame
	if in.planFile() != before {
		v.outdate()
		return nil
	}
	for _, s := range d.slots {
		if s != nil && s.resource.Life == plan.Input && s.resource.Input == input {
			if err := s.fill(picture); err != nil {
				return err
			}
		}
	}
	d.schedule.NewPixels(input)
	v.fetch(max(work, sameFrame))
	return nil
}

func (p *player) dropReels(wanted []Input) {
	if p.reels == nil {
		p.reels = map[*footage.Source]*footage.FrameReader{}
	}
	maps.DeleteFunc(p.reels, func(from *footage.Source, reel *footage.FrameReader) bool {
		gone := !slices.ContainsFunc(wanted, func(in Input) bool { return in.footage == from })
		if gone {
			reel.Close()
		}
		return gone
	})
}

func (p *player) closeReels() { p.dropReels(nil) }
