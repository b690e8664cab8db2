package app

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
)

// layouts is all that a plan depends on and that can differ between shots.
type layouts struct {
	inputs  []plan.File
	results []pixel.Format
	colors  int // how many inputs are not data
	long    bool
}

func (a layouts) equal(b layouts) bool {
	return slices.Equal(a.inputs, b.inputs) && slices.Equal(a.results, b.results) && a.colors == b.colors && a.long == b.long
}

// follow brings the workspace to the shot, and the plan if need be.
func (s *shooter) follow(sh *shot) (err error) {
	r, w := sh.run, s.w
	if sh.first && s.schedule != nil && r.fps != w.FPS {
		s.schedule.Forget()
	}
	w.Frame, w.FPS, w.length = sh.frame, r.fps, r.length
	want := layouts{long: r.length > 1}
	for i, picture := range sh.pictures {
		in := &w.Inputs[i]
		in.Name, in.picture = r.sources[i].Path, cmp.Or(picture, in.picture)
		want.inputs = append(want.inputs, w.planFile(*in))
	}
	want.colors = len(colored(w.Inputs))
	for n, o := range r.outputs {
		format, _ := outputFormat(o.Name(0), cmp.Or(s.errand.job.Depth, depth(ledBy(w.Inputs, s.leads[n]))))
		if format.Floating() && len(w.Inputs) == 0 { // there is no depth to keep, so none is lost
			format = cmp.Or(s.errand.job.Depth, pixel.RGBA32F)
		}
		want.results = append(want.results, format)
	}
	if s.plan == nil || !want.equal(s.planned) {
		if err := s.replan(sh, want); err != nil {
			return err
		}
	}
	if sh.first && r.guessed && slices.ContainsFunc(w.Nodes, (*Node).fading) {
		r.warn(fmt.Sprintf("the transition is taken to last %d frames, up to the last of --frames; for a part of a longer one give --length", r.length))
	}
	return nil
}

func (s *shooter) replan(sh *shot, want layouts) error {
	opening := s.plan == nil
	if err := s.prepare(s.w, s.w.Inputs, s.w.size, want.results...); err != nil {
		return err
	}
	s.planned = want
	if s.newState && !sh.first {
		return fmt.Errorf("frame %d differs in size or depth from those before it, so their feedback cannot go on; give all frames one size and depth", sh.frame)
	}
	for _, warning := range s.w.warnings(s.plan) {
		if !slices.Contains(s.report.Warnings, warning) {
			s.report.Warnings = append(s.report.Warnings, warning)
		}
	}
	if size := s.result().Size(); opening {
		s.report.Width, s.report.Height = size.W, size.H
		s.errand.opened(s.report.Info)
	}
	return nil
}
