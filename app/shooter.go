package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/interop"
)

// stagedShots is how many shots are being copied into mapped memory, or lie there, while one is on the device.
const stagedShots = 3

// shooter takes shots through the device. Other goroutines do its copying, so that the GL thread only gives orders.
type shooter struct {
	*device
	w      *Workspace
	errand *errand
	out    *writer
	report *Report

	in, back *transfers
	staged   []*shot
	fetching []result // of the last shot, still on their way from the device
	planned  layouts
	runs     []int // by place in the chain
	leads    []int // by output

	lends bool           // see loans.go
	lent  []*pixel.Image // by input
}

func newShooter(d *device, w *Workspace, e *errand, out *writer, report *Report) *shooter {
	lends := d.bridge.InPlace() && e.job.Route.Route != interop.Copy
	if report.Direct = lends; lends {
		e.budget.tighten()
	}
	return &shooter{
		lends: lends, lent: make([]*pixel.Image, len(w.Inputs)),
		device: d, w: w, errand: e, out: out, report: report, runs: make([]int, len(w.Nodes)), leads: w.leads(len(e.job.outputs())),
		in: newTransfers((stagedShots + 1) * max(len(w.Inputs), 1)), back: newTransfers(4 * len(e.job.outputs())),
	}
}

func (s *shooter) loop(ctx context.Context, shots <-chan *shot) error {
	var last *shot
	for s.stageAhead(ctx, shots); len(s.staged) > 0; s.stageAhead(ctx, shots) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		last, s.staged = s.staged[0], s.staged[1:]
		err := s.shoot(ctx, last)
		if _, misused := errors.AsType[UsageError](err); s.lost || misused {
			return err
		}
		s.errand.fail(last.run, err)
		if last.last {
			s.fetching = append(s.fetching, result{shot: last})
		}
	}
	if last != nil && last.run.failure() == nil && ctx.Err() == nil {
		blank := &last.run.blank
		blank.looking.Wait()
		blank.nan.Store(blank.dark.Load() && s.found == nil && s.allNaN(s.w))
	}
	return nil
}

// stageAhead takes the shots that are ready, and waits for one only if there is nothing else to do.
func (s *shooter) stageAhead(ctx context.Context, shots <-chan *shot) {
	for len(s.staged) < stagedShots {
		var next *shot
		select {
		case next = <-shots:
		default:
			if len(s.staged) > 0 {
				return
			}
		}
		if next == nil && len(s.staged) == 0 {
			s.handOver(ctx)
			next = <-shots
		}
		if next == nil {
			return
		}
		s.staged = append(s.staged, next)
		s.errand.fail(next.run, s.stage(next))
	}
}

func (s *shooter) stage(next *shot) (err error) {
	next.sending = make([]*transfer, len(next.pictures))
	for i, picture := range next.pictures {
		if picture == nil || !s.w.Inputs[i].moves || s.lends {
			continue
		}
		if next.sending[i], err = s.in.take(len(picture.Pix)); err != nil {
			return err
		}
		next.staging.Go(func() {
			copy(next.sending[i].Bytes, picture.Pix)
			s.errand.pool.Put(picture)
		})
	}
	return nil
}

func (s *shooter) release(sh *shot) {
	defer sh.leave(s.errand.budget)
	sh.staging.Wait()
	for _, t := range sh.sending {
		if t != nil {
			t.giveBack()
		}
	}
}

func (s *shooter) shoot(ctx context.Context, sh *shot) error {
	sh.staging.Wait()
	defer s.release(sh)
	r := sh.run
	if r.failure() != nil {
		return nil
	}
	if err := s.follow(sh); err != nil {
		return err
	}
	s.tracer.begin(sh.frame)
	for i, t := range sh.sending {
		if texture := s.input(i); t != nil && texture != nil {
			if err := s.tracer.onGL("upload", func() error { return t.Send(texture) }); err != nil {
				return err
			}
			s.schedule.NewPixels(i)
		}
	}
	if s.lends {
		if err := s.lendInputs(sh); err != nil {
			return err
		}
	}
	goal := plan.Show
	if !r.shows(sh.frame) {
		goal = plan.Carry
	}
	pictures := s.lendResults(sh)
	err := s.reach(goal, s.w, false)
	if s.reclaimResults(pictures); err != nil {
		return fmt.Errorf("frame %d: %w", sh.frame, s.explain(err))
	}
	s.countRuns()
	s.noteLowered()
	s.handOver(ctx)
	if goal == plan.Carry {
		return nil
	}
	return s.fetch(sh, pictures)
}

func (s *shooter) countRuns() {
	counted := -1
	for i, t := range s.plan.Tasks {
		if t.Node > counted && !s.values.Skips(i) {
			s.runs[t.Node]++
			for _, node := range t.Fused {
				s.runs[node]++
			}
			counted = t.Node
		}
	}
}

func (s *shooter) noteLowered() {
	for _, st := range s.stages {
		for i := range st.Steps {
			if name := st.Steps[i].Kernel; st.runner.Lowered(i) && !slices.Contains(s.report.Lowered, name) {
				s.report.Lowered = append(s.report.Lowered, name)
			}
		}
	}
}

// close frees the mapped memory once nothing copies to or from it.
func (s *shooter) close() {
	for _, sh := range s.staged {
		s.release(sh)
	}
	for _, r := range s.fetching {
		if r.from != nil {
			r.from.giveBack()
		}
		if !r.ends() {
			r.shot.leave(s.errand.budget)
		}
	}
	for _, pool := range []*transfers{s.in, s.back} {
		pool.wait()
		if !s.lost {
			pool.close()
		}
	}
}
