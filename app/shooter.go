package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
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
	names    []string // in the report, by place in the chain

	leads     []resultSource   // by output
	leadsOf   []plan.File      // the inputs for which leads holds
	encodings []outputEncoding // by output, for the present shot
	buffers   []kernelBuffer   // by output; zero for a picture

	lends bool           // see loans.go
	lent  []*pixel.Image // by input
}

func newShooter(d *device, w *Workspace, e *errand, out *writer, report *Report) (s *shooter, err error) {
	outputs := len(e.job.Outputs) + len(e.job.Buffers)
	s = &shooter{
		device: d, w: w, errand: e, out: out, report: report,
		lends: d.bridge.InPlace() && e.job.Route.Route != interop.Copy, lent: make([]*pixel.Image, len(w.Inputs)),
		encodings: make([]outputEncoding, outputs), buffers: make([]kernelBuffer, outputs),
		in: newTransfers((stagedShots + 1) * max(len(w.Inputs), 1)), back: newTransfers(4 * outputs),
	}
	for i, buffer := range e.job.Buffers {
		s.buffers[len(e.job.Outputs)+i], err = w.findBuffer(buffer.Name)
		if err != nil {
			return nil, err
		}
	}
	report.Direct = s.lends
	if s.lends {
		e.budget.tighten()
	}
	s.nameNodes()
	return s, nil
}

// nameNodes gives each node an entry of its own among the report's runs.
func (s *shooter) nameNodes() {
	taken := map[string]bool{}
	for i, n := range s.w.Nodes {
		name := n.label()
		if taken[name] {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		taken[name] = true
		if _, counted := s.report.Runs[name]; !counted {
			s.report.Runs[name] = 0
		}
		if n.runs() {
			s.names = append(s.names, name)
		}
	}
}

func (s *shooter) logReport() { s.errand.log.add(logRecord{Report: s.report}) }

func (s *shooter) loop(ctx context.Context, shots <-chan *shot) error {
	var last *shot
	for s.stageAhead(ctx, shots); len(s.staged) > 0; s.stageAhead(ctx, shots) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		last = s.staged[0]
		s.staged = s.staged[1:]
		err := s.shoot(ctx, last)
		if s.lost {
			return s.errand.crashed(last.frame, err)
		}
		if _, misused := errors.AsType[UsageError](err); misused {
			return err
		}
		last.run.fail(last.frame, err)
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
		next.run.fail(next.frame, s.stage(next))
	}
}

func (s *shooter) stage(next *shot) (err error) {
	next.sending = make([]*transfer, len(next.pictures))
	for i, picture := range next.pictures {
		if picture == nil || !s.w.Inputs[i].moves || s.lends {
			continue
		}
		next.sending[i], err = s.in.take(len(picture.Pix))
		if err != nil {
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
	if !r.reaches(sh.frame) {
		return nil
	}
	s.board.BeginFrame(sh.frame) // The compiler may crash while the plan is made.
	if sh.first {
		s.errand.log.add(logRecord{Run: r.index, Began: true})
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
	s.reclaimResults(pictures)
	if err != nil {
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
	var ran []string
	counted := -1
	for i, t := range s.plan.Tasks {
		if t.Node > counted && !s.values.Skips(i) {
			ran = append(ran, s.names[t.Node])
			for _, node := range t.Fused {
				ran = append(ran, s.names[node])
			}
			counted = t.Node
		}
	}
	for _, name := range ran {
		s.report.Runs[name]++
	}
	s.errand.log.add(logRecord{Ran: ran})
}

func (s *shooter) noteLowered() {
	for _, st := range s.stages {
		for i := range st.Steps {
			if name := st.Steps[i].Kernel; st.runner.Lowered(i) && !slices.Contains(s.report.Lowered, name) {
				s.report.Lowered = append(s.report.Lowered, name)
				s.logReport()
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
