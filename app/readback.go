package app

import (
	"context"

	"example.com/kernelscope/internal/image/pixel"
)

// fetch starts to read the results back. They are handed over after the next shot, when that takes no waiting.
// written has the pictures that the kernels have filled themselves, by output.
func (s *shooter) fetch(sh *shot, written []*pixel.Image) error {
	first := true
	for n, resource := range s.plan.Results {
		if !sh.run.writes(n, sh.frame) {
			continue
		}
		layout := s.plan.Resources[resource].Layout
		res := result{shot: sh, output: n, counts: first, size: layout.Size, encoding: s.encodings[n], picture: written[n]}
		first = false
		var err error
		if sh.run.outputs[n].buffer != nil {
			res.numbers, err = s.readBuffer(s.buffers[n], resource)
		} else if res.picture == nil {
			res.from, err = s.back.take(layout.Bytes())
		}
		if err != nil {
			return err
		}

		s.errand.budget.weigh(layout.Bytes() * len(s.plan.Results))
		sh.users.Add(1)
		s.fetching = append(s.fetching, res)
		if res.from == nil {
			continue
		}
		if err := s.tracer.onGL("read back", func() error { return res.from.Fetch(s.slots[resource].texture) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *shooter) handOver(ctx context.Context) {
	for _, r := range s.fetching {
		if r.ends() {
			s.out.finish(ctx, r.shot.run)
			continue
		}
		if r.from != nil {
			r.shot.run.fail(r.shot.frame, s.tracer.onHost("wait for the read back", r.from.Wait))
		}
		s.out.write(ctx, r)
	}
	s.fetching = s.fetching[:0]
}
