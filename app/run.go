package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/kernelscope/internal/batch"
	"example.com/kernelscope/internal/footage"
	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/video"
)

// run is one set of inputs taken through its frames: a whole job, or one file of a folder job.
type run struct {
	file     string // empty outside a folder job
	sources  []*footage.Source
	outputs  []batch.Output
	frames   frames.Range
	existing map[string]bool // the files to leave as they are
	count    int             // of the frames that have a file to write
	length   int
	guessed  bool // nothing but the last frame tells the length
	fps      float64
	retimed  bool

	writing sync.WaitGroup
	blank   blankFrames
	videos  []film // by output

	lock     sync.Mutex
	err      error
	counted  int // frames reported as progress
	warnings []string
}

// film is a video that is being written. Frames take turns through last.
type film struct {
	*video.Writer               // nil before the first frame, and for pictures
	last          chan struct{} // closed once the frame before is in
}

func (r *run) fail(err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.err = cmp.Or(r.err, err)
}

func (r *run) failure() error {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.err
}

func (r *run) warn(warnings ...string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, warning := range warnings {
		if !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
}

func (r *run) writes(output, frame int) bool {
	return frame >= r.frames.First && (len(r.existing) == 0 || !r.existing[r.outputs[output].Name(frame)])
}

func (r *run) shows(frame int) bool {
	for output := range r.outputs {
		if r.writes(output, frame) {
			return true
		}
	}
	return false
}

// lead is the first input that moves, or nil.
func (r *run) lead() *footage.Source {
	if i := slices.IndexFunc(r.sources, func(s *footage.Source) bool { return s.Frames > 0 }); i >= 0 {
		return r.sources[i]
	}
	return nil
}

// clip is the first video among the inputs, whose timing and sound a video output takes, or nil.
func (r *run) clip() *video.Clip {
	if lead := r.lead(); lead != nil {
		return lead.Clip
	}
	return nil
}

// time settles the run's frames, length and rate from the job, the workspace and the inputs.
func (r *run) time(job *RenderJob, w *Workspace) error {
	lead, moving := r.lead(), 0
	if lead != nil {
		moving = lead.Frames
	}
	r.frames, r.fps = job.Frames, cmp.Or(w.FPS, renderFPS)
	if clip := r.clip(); clip != nil {
		r.fps = cmp.Or(w.FPS, clip.FPS)
		r.retimed = r.fps != clip.FPS
	}
	if job.Whole {
		r.frames = frames.Range{Last: cmp.Or(w.length, moving, 1) - 1}
		if moving > 0 {
			r.frames.Last = min(r.frames.Last, moving-1)
		}
	}
	r.length = cmp.Or(w.length, moving, r.frames.Last+1)
	r.guessed = w.length+moving == 0 && !job.Whole && !job.Counted && r.frames.Last > 0
	if moving > 0 && r.frames.Last >= moving {
		return fmt.Errorf("%s has frames 0 to %d, and frame %d was asked for", lead.Path, moving-1, r.frames.Last)
	}
	for _, s := range r.sources {
		if s.Frames > 0 && s.Frames <= r.frames.Last {
			r.warn(fmt.Sprintf("%s ends after %d frame(s); its last is held", s.Path, s.Frames))
		}
		if job.Whole && w.length == 0 && s.Frames > moving {
			r.warn(fmt.Sprintf("the run ends with %s, so only %d of the %d frames of %s are used", lead.Path, moving, s.Frames, s.Path))
		}
	}
	return r.checkCount()
}

// open finds out what the file of a folder job is. A failure is the run's alone.
func (r *run) open(ctx context.Context, job *RenderJob, w *Workspace) {
	var err error
	if r.sources[0], err = footage.Open(ctx, r.file, w.Inputs[0].data); err == nil {
		err = r.time(job, w)
	}
	for _, o := range r.outputs {
		err = cmp.Or(err, job.checkEnding(o.Name(0)))
	}
	r.fail(err)
}

// finish names the videos, once all frames are in.
func (r *run) finish() {
	for _, f := range r.videos {
		if f.Writer != nil && r.failure() == nil {
			r.warn(f.Warnings()...)
			r.fail(f.Finish())
		}
	}
	r.abort()
}

func (r *run) abort() {
	for _, f := range r.videos {
		if f.Writer != nil {
			f.Abort()
		}
	}
	r.videos = nil
}

// written lists the files of a run that has succeeded.
func (r *run) written() (names []string) {
	for n, o := range r.outputs {
		for frame := r.frames.First; frame <= r.frames.Last; frame++ {
			if r.writes(n, frame) {
				names = append(names, o.Name(frame))
			}
			if o.Video() {
				break
			}
		}
	}
	return names
}
