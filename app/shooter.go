package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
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
	runs     []int // by node
}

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

func newShooter(d *device, w *Workspace, e *errand, out *writer, report *Report) *shooter {
	return &shooter{
		device: d, w: w, errand: e, out: out, report: report, runs: make([]int, len(w.Nodes)),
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
		if s.errand.fail(last.run, err); last.last {
			s.fetching = append(s.fetching, result{shot: last})
		}
	}
	if last != nil && last.run.failure() == nil && ctx.Err() == nil {
		blank := &last.run.blank
		blank.looking.Wait()
		blank.nan.Store(blank.dark.Load() && s.allNaN(s.w))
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
		if picture == nil || !s.w.Inputs[i].moves {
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
	for i, t := range sh.sending {
		if texture := s.input(i); t != nil && texture != nil {
			if err := t.Send(texture); err != nil {
				return err
			}
			s.schedule.NewPixels(i)
		}
	}
	goal := plan.Show
	if !r.shows(sh.frame) {
		goal = plan.Carry
	}
	if err := s.reach(goal, s.w, false); err != nil {
		return fmt.Errorf("frame %d: %w", sh.frame, explainFault(err))
	}
	s.countRuns()
	if s.handOver(ctx); goal == plan.Carry {
		return nil
	}
	return s.fetch(ctx, sh)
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
		want.inputs = append(want.inputs, w.file(*in))
	}
	want.colors = len(colored(w.Inputs))
	for _, o := range r.outputs {
		format, _ := outputFormat(o.Name(0), cmp.Or(s.errand.job.Depth, depth(w.Inputs)))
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
	for _, warning := range s.w.warnings(s.w.Inputs, s.plan) {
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

func (s *shooter) countRuns() {
	counted := -1
	for i, t := range s.plan.Tasks {
		if t.Node > counted && !s.values.Skips(i) {
			s.runs[t.Node]++
			counted = t.Node
		}
	}
}

// fetch starts to read the results back. They are handed over after the next shot, when that takes no waiting.
func (s *shooter) fetch(ctx context.Context, sh *shot) error {
	for n, resource := range s.plan.Results {
		texture := s.slots[resource].texture
		head := pixel.Image{Size: texture.Size(), Format: texture.Format(), Origin: origin(s.w.Inputs, texture.Format())}
		head.Origin.Half = head.Origin.Half && s.errand.job.Depth == pixel.Format{}
		if err := sh.run.startVideo(ctx, n, head); err != nil {
			return err
		}
		bytes := head.Size.Pixels() * head.Format.Bytes()
		t, err := s.back.take(bytes)
		if err != nil {
			return err
		}
		s.errand.budget.weigh(bytes * len(s.plan.Results))
		sh.users.Add(1)
		s.fetching = append(s.fetching, result{shot: sh, output: n, head: head, from: t})
		if err := t.Fetch(texture); err != nil {
			return err
		}
	}
	return nil
}

func (s *shooter) handOver(ctx context.Context) {
	for _, r := range s.fetching {
		if r.from == nil {
			s.out.finish(r.shot.run)
			continue
		}
		s.errand.fail(r.shot.run, r.from.Wait())
		s.out.write(ctx, r)
	}
	s.fetching = s.fetching[:0]
}

// close frees the mapped memory once nothing copies to or from it.
func (s *shooter) close() {
	for _, sh := range s.staged {
		s.release(sh)
	}
	for _, r := range s.fetching {
		if r.from != nil {
			r.from.giveBack()
			r.shot.leave(s.errand.budget)
		}
	}
	for _, pool := range []*transfers{s.in, s.back} {
		if pool.wait(); !s.lost {
			pool.close()
		}
	}
}
