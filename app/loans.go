package app

import (
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
)

// On a CPU, kernels read the very picture that a decoder has filled, and write the one that an encoder takes.
// Those are lent to the shared objects, whose textures no one would look at.

// lendable returns a resource's shared object, or nil if GL needs its pixels.
func (s *shooter) lendable(resource int) *interop.Object {
	if !s.lends || s.plan.Resources[resource].Shaded || slices.ContainsFunc(s.stages, func(st stage) bool { return st.Draw != nil && st.Draw.Target == resource }) {
		return nil
	}
	return s.slots[resource].shared
}

// lendInputs keeps each picture until the next takes its place.
func (s *shooter) lendInputs(sh *shot) error {
	for i, picture := range sh.pictures {
		if picture == nil || !s.w.Inputs[i].moves {
			continue
		}
		if at := slices.IndexFunc(s.plan.Resources, func(r plan.Resource) bool { return r.Life == plan.Input && r.Input == i }); at >= 0 {
			if o := s.lendable(at); o == nil || !s.bridge.Lend(o, picture.Pix) {
				s.slots[at].reclaim()
				if s.slots[at].texture != nil {
					if err := s.tracer.onGL("upload", func() error { return s.slots[at].texture.Write(picture) }); err != nil {
						return err
					}
				}
			}
			s.schedule.NewPixels(i)
		}
		if s.lent[i] != nil {
			s.errand.pool.Put(s.lent[i])
		}
		s.lent[i] = picture
	}
	return nil
}

// renews reports whether a shot changes every result. One that stays is better kept in its texture than made again.
func (s *shooter) renews(sh *shot) bool {
	changes := make([]bool, len(s.plan.Tasks))
	for i, t := range s.plan.Tasks {
		changes[i] = t.Clocked || slices.ContainsFunc(t.After, func(before int) bool { return changes[before] }) ||
			slices.ContainsFunc(t.Files, func(file int) bool { return sh.pictures[file] != nil && s.w.Inputs[file].moves })
		if t.Shown && !changes[i] {
			return false
		}
	}
	return true
}

// lendResults returns the pictures that the shot's kernels will write, by output; nil for those that go to a texture.
func (s *shooter) lendResults(sh *shot) []*pixel.Image {
	pictures := make([]*pixel.Image, len(s.plan.Results))
	if !s.lends || !s.renews(sh) && (len(s.errand.runs) > 1 || sh.run.count > 1) {
		return pictures
	}
	for n, resource := range s.plan.Results {
		if o := s.lendable(resource); o != nil && sh.run.writes(n, sh.frame) {
			if picture := s.errand.pool.Get(o.Texture.Size(), o.Texture.Format()); s.bridge.Lend(o, picture.Pix) {
				pictures[n] = picture
			}
		}
	}
	return pictures
}

func (s *shooter) reclaimResults(pictures []*pixel.Image) {
	for n, picture := range pictures {
		if picture != nil && !s.lost {
			s.slots[s.plan.Results[n]].reclaim()
			s.schedule.ResultsTaken()
		}
	}
}
