package app

import (
	"context"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/footage"
	"example.com/kernelscope/internal/pixel"
)

// Shots decoded ahead, for each core. While the device opens, a folder job has nothing to do but decode.
const (
	steadyAhead  = 2
	openingAhead = 6
)

// shot is one frame of a run, with its inputs.
type shot struct {
	run      *run
	frame    int
	first    bool           // of its run
	last     bool           // likewise
	pictures []*pixel.Image // by input; nil where it is as in the shot before
	decoding sync.WaitGroup

	sending []*transfer // by input, for those that move
	staging sync.WaitGroup
}

// feed decodes ahead of the device, and delivers in order.
type feed struct {
	*errand
	moves     []bool // by input
	shots     chan *shot
	queue     chan *shot
	shotBytes atomic.Int64 // of the latest that was decoded
	taken     chan struct{}
	known     chan struct{} // closed once remembers is
	remembers bool
}

func (e *errand) startFeed(ctx context.Context, w *Workspace) *feed {
	f := &feed{
		errand: e, shots: make(chan *shot, stagedShots), queue: make(chan *shot, openingAhead*cap(e.cores)),
		taken: make(chan struct{}, 1), known: make(chan struct{}),
	}
	for i := range w.Inputs {
		s := e.runs[0].sources[i]
		w.Inputs[i].moves = i == 0 && e.runs[0].file != "" || s.Frames > 0
		f.moves = append(f.moves, w.Inputs[i].moves)
	}
	go f.produce(ctx)
	go func() {
		defer close(f.shots)
		for s := range f.queue {
			s.decoding.Wait()
			f.shots <- s
			select {
			case f.taken <- struct{}{}:
			default:
			}
		}
	}()
	return f
}

// bound tells whether frames build on those before, which must then run too.
func (f *feed) bound(remembers bool) {
	f.remembers = remembers
	close(f.known)
}

// drain waits until the feed has stopped. Its context has ended, unless all shots have been taken.
func (f *feed) drain() {
	for s := range f.shots {
		s.pictures = nil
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
		case r.failure() != nil:
			f.announce(r)
		case r.count() > 0:
			f.produceRun(ctx, r, stills)
		}
	}
}

func (f *feed) produceRun(ctx context.Context, r *run, stills []func() (*pixel.Image, error)) {
	reels, held := make([]footage.Reel, len(r.sources)), make([]int, len(r.sources))
	for i, s := range r.sources {
		reels[i].Source, held[i] = s, -1
		defer reels[i].Close()
	}
	frame := r.frames.First
	if r.count() <= r.frames.Last { // some are left out
		select {
		case <-f.known:
		case <-ctx.Done():
			return
		}
		if f.remembers {
			frame = 0
		}
	}
	for left, first := r.count(), true; left > 0 && f.makeRoom(ctx); frame++ {
		if r.shows(frame) {
			left--
		} else if !f.remembers {
			continue
		}
		if r.failure() != nil {
			left = 0
		}
		s := &shot{run: r, frame: frame, first: first, last: left == 0, pictures: make([]*pixel.Image, len(r.sources))}
		for i, source := range r.sources {
			if wanted := min(frame, max(source.Frames-1, 0)); wanted != held[i] && r.failure() == nil {
				held[i] = wanted
				f.decode(ctx, s, i, wanted, &reels[i], stills[i])
			}
		}
		f.queue <- s
		first = false
	}
}

func (f *feed) full() bool {
	ahead := steadyAhead
	select {
	case <-f.known:
	default:
		if len(f.runs) > 1 {
			ahead = openingAhead
		}
	}
	return len(f.queue) >= ahead*cap(f.cores) || len(f.queue)*int(f.shotBytes.Load()) > aheadBytes()
}

func (f *feed) makeRoom(ctx context.Context) bool {
	for f.full() && ctx.Err() == nil {
		select {
		case <-f.taken:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// decode reads a video here and now, and a file on another core.
func (f *feed) decode(ctx context.Context, s *shot, input, frame int, reel *footage.Reel, still func() (*pixel.Image, error)) {
	got := func(m *pixel.Image, err error) {
		if err != nil && still != nil {
			f.stop(err) // no run can do without it
		}
		if f.fail(s.run, err); err == nil {
			s.pictures[input] = m
		}
		if err == nil && still == nil {
			f.shotBytes.Store(int64(len(m.Pix) * len(s.pictures)))
		}
	}
	if reel.Source.Clip != nil {
		got(reel.Read(ctx, frame, &f.pool))
		return
	}
	f.cores <- struct{}{}
	s.decoding.Go(func() {
		defer func() { <-f.cores }()
		if still != nil {
			got(still())
		} else {
			got(reel.Source.Decode(frame, &f.pool))
		}
	})
}
