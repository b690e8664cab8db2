package app

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
)

// layouts is all that a plan depends on and that can differ between shots.
type layouts struct {
	inputs  []plan.File
	results []resultFormat
	long    bool
}

func (a layouts) equal(b layouts) bool {
	return slices.Equal(a.inputs, b.inputs) && slices.Equal(a.results, b.results) && a.long == b.long
}

// follow brings the workspace to the shot, and the plan if need be.
func (s *shooter) follow(sh *shot) (err error) {
	r := sh.run
	w := s.w
	if sh.first && s.schedule != nil && r.fps != w.FPS {
		s.schedule.Forget()
	}
	w.Frame = sh.frame
	w.FPS = r.fps
	w.length = r.length
	want := layouts{long: r.length > 1}
	for i, picture := range sh.pictures {
		in := &w.Inputs[i]
		if picture != nil {
			in.footage = r.sources[i]
			in.picture = picture
			in.translucent = sh.translucent[i]
		}
		want.inputs = append(want.inputs, in.planFile())
	}
	if !slices.Equal(want.inputs, s.leadsOf) || s.leads == nil {
		s.leads = w.leads(len(r.outputs))
		s.leadsOf = want.inputs
	}
	want.results, err = s.chooseEncodings(r)
	if err != nil {
		return err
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

// chooseEncodings does so for each shot, since each frame of a sequence brings its own metadata and layers.
func (s *shooter) chooseEncodings(r *run) (results []resultFormat, err error) {
	for n, o := range r.outputs {
		if o.buffer != nil {
			results = append(results, resultFormat{buffer: &s.buffers[n].wire})
			continue
		}
		e, err := s.w.encodingFor(o.Name(0), s.leads[n], s.errand.job.Options)
		if err != nil {
			return nil, err
		}
		e = o.unify(e)
		s.encodings[n] = e
		r.warn(e.note)
		results = append(results, e.resultFormat)
	}
	return results, nil
}

func (s *shooter) replan(sh *shot, want layouts) error {
	opening := s.plan == nil
	if err := s.prepareFor(s.w, s.w.Inputs, s.w.size, want.results...); err != nil {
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
	s.report.Fused = s.fusedLabels()
	size := s.plan.Resources[s.plan.Result].Layout.Size
	if s.report.Width == 0 {
		s.report.Width = size.W
		s.report.Height = size.H
	}
	if opening {
		s.errand.opened(s.report.Info)
	}
	s.logReport()
	return nil
}
