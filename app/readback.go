package app

import (
	"context"

	"example.com/kernelscope/internal/pixel"
)

// fetch starts to read the results back. They are handed over after the next shot, when that takes no waiting.
func (s *shooter) fetch(sh *shot, written []*pixel.Image) error {
	leads := true
	for n, resource := range s.plan.Results {
		if !sh.run.writes(n, sh.frame) {
			continue
		}
		texture := s.slots[resource].texture
		head := pixel.Image{Size: texture.Size(), Format: texture.Format(), Origin: origin(ledBy(s.w.Inputs, s.leads[n]), texture.Format())}
		head.Origin.Half = head.Origin.Half && s.errand.job.Depth == pixel.Format{}
		bytes := head.Size.Pixels() * head.Format.Bytes()
		var t *transfer
		if written[n] == nil {
			var err error
			if t, err = s.back.take(bytes); err != nil {
				return err
			}
		}
		s.errand.budget.weigh(bytes * len(s.plan.Results))
		sh.users.Add(1)
		s.fetching = append(s.fetching, result{shot: sh, output: n, leads: leads, head: head, from: t, picture: written[n]})
		if leads = false; t == nil {
			continue
		}
		if err := s.tracer.onGL("read back", func() error { return t.Fetch(texture) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *shooter) handOver(ctx context.Context) {
	for _, r := range s.fetching {
		if r.ends() {
			s.out.finish(r.shot.run)
			continue
		}
		if r.from != nil {
			s.errand.fail(r.shot.run, s.tracer.onHost("wait for the read back", r.from.Wait))
		}
		s.out.write(ctx, r)
	}
	s.fetching = s.fetching[:0]
}
