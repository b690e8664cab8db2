package app

import (
	"context"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/footage"
)

// shot is one frame of a run, with its inputs.
type shot struct {
	run         *run
	frame       int
	first       bool           // of its run
	last        bool           // likewise
	pictures    []*pixel.Image // by input; nil where it is as in the shot before
	translucent []bool         // by input, for those that have a picture
	decoding    sync.WaitGroup

	sending []*transfer // by input, for those that move
	staging sync.WaitGroup
	users   atomic.Int32 // the shooter and each encoder; the last gives its room back
}

func (s *shot) leave(b *budget) {
	if s.users.Add(-1) == 0 {
		b.giveBack()
	}
}

// feed decodes ahead of the device, and delivers in order.
type feed struct {
	*errand
	moves     []bool // by input
	shots     chan *shot
	queue     chan *shot
	known     chan struct{} // closed once the kernels are bound, and remembers and unclamped are set
	remembers bool
	unclamped []bool // by input

	// If all inputs are clamped alike, decoding need not wait for the binding.
	clampedAlike, allUnclamped bool
}

func (e *errand) startFeed(ctx context.Context, w *Workspace) *feed {
	f := &feed{errand: e, shots: make(chan *shot, stagedShots), queue: make(chan *shot, e.budget.shots), known: make(chan struct{})}
	for i := range w.Inputs {
		w.Inputs[i].moves = i == 0 && e.runs[0].file != "" || e.runs[0].sources[i].Frames > 0
		f.moves = append(f.moves, w.Inputs[i].moves)
	}
	f.allUnclamped, f.clampedAlike = w.unclampedAlike()
	go f.produce(ctx)
	go func() {
		defer close(f.shots)
		for s := range f.queue {
			s.decoding.Wait()
			f.shots <- s
		}
	}()
	return f
}

// bound tells whether frames build on those before, which must then run too, and which inputs keep a video's values outside 0..1.
func (f *feed) bound(remembers bool, unclamped []bool) {
	f.remembers = remembers
	f.unclamped = unclamped
	close(f.known)
}

// awaitBinding reports false if the job has ended first.
func (f *feed) awaitBinding(ctx context.Context) bool {
	select {
	case <-f.known:
		return true
	case <-ctx.Done():
		return false
	}
}

// clamping returns an input's source as its readers need it.
func (f *feed) clamping(ctx context.Context, input int, source *footage.Source) *footage.Source {
	if source.Clip != nil && !f.clampedAlike && f.awaitBinding(ctx) {
		return source.Unclamped(f.unclamped[input])
	}
	return source.Unclamped(f.allUnclamped)
}

// drain waits until the feed has stopped. Its context has ended, unless all shots have been taken.
func (f *feed) drain() {
	for s := range f.shots {
		s.leave(f.budget)
	}
}

func (f *feed) produce(ctx context.Context) {
	defer close(f.queue)
	stills := make([]func() (*pixel.Image, error), len(f.moves))
	for i, s := range f.runs[0].sources {
		if !f.moves[i] {
			stills[i] = sync.OnceValues(func() (*pixel.Image, error) { return s.Decode(0, new(pixel.Pool)) })
		}
	}
	for _, r := range f.runs {
		switch {
		case ctx.Err() != nil:
			return
		case r.outcome != nil:
		case r.failure() != nil || r.count == 0:
			f.finish(r)
		default:
			f.produceRun(ctx, r, stills)
		}
	}
}

func (f *feed) produceRun(ctx context.Context, r *run, stills []func() (*pixel.Image, error)) {
	reels := make([]footage.FrameReader, len(r.sources))
	held := make([]int, len(r.sources))
	for i, s := range r.sources {
		reels[i].Source = f.clamping(ctx, i, s)
		held[i] = noFrame
		defer reels[i].Close()
	}
	frame := r.frames.First
	if r.count <= r.frames.Last { // some are left out
		if !f.awaitBinding(ctx) {
			return
		}
		if f.remembers {
			frame = 0
		}
	}
	for left, first := r.count, true; left > 0 && ctx.Err() == nil; frame++ {
		if r.shows(frame) {
			left--
		} else if !f.remembers {
			continue
		}
		f.budget.take()
		if !r.reaches(frame) {
			left = 0
		}
		s := &shot{run: r, frame: frame, first: first, last: left == 0, pictures: make([]*pixel.Image, len(r.sources))}
		s.translucent = make([]bool, len(r.sources))
		s.users.Store(1)
		for i, source := range r.sources {
			if wanted := min(frame, max(source.Frames-1, 0)); wanted != held[i] && r.reaches(frame) {
				held[i] = wanted
				f.decode(ctx, s, i, wanted, &reels[i], stills[i])
			}
		}
		f.queue <- s
		first = false
	}
}

// decode reads a video or a paged picture here and now, and any other file on another core.
func (f *feed) decode(ctx context.Context, s *shot, input, frame int, reel *footage.FrameReader, still func() (*pixel.Image, error)) {
	got := func(m *pixel.Image, err error) {
		if err != nil && still != nil {
			f.stop(err) // no run can do without it
		}
		s.run.fail(s.frame, err)
		if err == nil {
			s.pictures[input], s.translucent[input] = m, hasAlpha(reel.Source, m)
		}
		if err == nil && still == nil {
			f.budget.weigh(m.Bytes() * len(s.pictures))
		}
	}
	if reel.Source.Clip != nil || reel.Source.Paged() {
		got(reel.Read(ctx, frame, &f.pool))
		return
	}
	f.cores.takeToDecode()
	s.decoding.Go(func() {
		defer f.cores.giveBack()
		if still != nil {
			got(still())
		} else {
			got(reel.Source.Decode(frame, &f.pool))
		}
	})
}
