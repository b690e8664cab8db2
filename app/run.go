package app

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// run is one set of inputs taken through its frames: a whole job, or one file of a folder job.
type run struct {
	index    int    // among the job's runs
	file     string // empty outside a folder job
	sources  []*footage.Source
	outputs  []*output
	frames   frames.Range
	existing map[string]bool // the files to leave as they are
	count    int             // of the frames that have a file to write
	skipped  int             // of the frames whose files were there before the job
	length   int
	guessed  bool // nothing but the last frame tells the length
	fps      float64
	retimed  bool
	earlier  runHistory // what processes that have crashed did of it
	log      *renderLog

	writing sync.WaitGroup
	blank   blankFrames

	lock     sync.Mutex
	err      error
	failedAt int           // the frame of err; those before it are still written
	wrote    []writtenFile // in any order
	counted  int           // frames reported as progress
	warnings []string
	outcome  *runOutcome // nil until the run has ended
}

// beforeAnyFrame stands for the frame of a failure that leaves nothing to write.
const beforeAnyFrame = -1

// fail keeps the failure of the lowest frame. A nil error is none.
func (r *run) fail(frame int, err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if err != nil && (r.err == nil || frame < r.failedAt) {
		r.err = err
		r.failedAt = frame
	}
}

func (r *run) failure() error {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.err
}

func (r *run) failed() bool { return r.failure() != nil }

// reaches reports whether nothing has failed up to a frame. Decoders work ahead of the device, so a later frame may have.
func (r *run) reaches(frame int) bool {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.err == nil || frame < r.failedAt
}

// warn passes over empty texts, and over those that it has had.
func (r *run) warn(warnings ...string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, warning := range warnings {
		if warning != "" && !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
			r.log.add(logRecord{Run: r.index, Warning: warning})
		}
	}
}

// end is the first frame that is not rendered: the one after the last, or the one in which a kernel has crashed.
func (r *run) end() int {
	if r.earlier.crash != nil {
		return min(r.earlier.crash.Frame, r.frames.Last+1)
	}
	return r.frames.Last + 1
}

// wants reports whether the job asks for a frame of an output that was not there before.
func (r *run) wants(output, frame int) bool {
	o := r.outputs[output]
	return o.wants(frame, r.frames) && (len(r.existing) == 0 || !r.existing[o.Name(frame)])
}

// writes reports whether this process is to write a frame of an output.
func (r *run) writes(output, frame int) bool {
	if o := r.outputs[output]; r.earlier.crash != nil && o.takes == allFramesInOne && files.IsStandardOutput(o.Name(0)) {
		return false // A stream has no name to show that it is cut short.
	}
	return frame < r.end() && r.wants(output, frame) && !r.earlier.wrote[writtenFile{output, frame}]
}

func (r *run) shows(frame int) bool {
	for output := range r.outputs {
		if r.writes(output, frame) {
			return true
		}
	}
	return false
}

// countFrames sets count and skipped, once it is known which files are there.
func (r *run) countFrames() {
	if r.outputs[0].takes == allFramesInOne && len(r.existing) == 0 && r.earlier.crash == nil { // which may have more frames than are quick to count
		r.count = r.frames.Count()
		return
	}
	for frame := r.frames.First; frame <= r.frames.Last; frame++ {
		asked := false
		wanted := false
		for n, o := range r.outputs {
			asked = asked || o.wants(frame, r.frames)
			wanted = wanted || r.wants(n, frame)
		}
		if asked && !wanted {
			r.skipped++
		}
		if r.shows(frame) {
			r.count++
		}
	}
}

// sinkName is the file of a video or an animation. One that a crash cuts short must not pass for the whole.
func (r *run) sinkName(o *output) string {
	name := o.Name(0)
	if r.earlier.crash == nil {
		return name
	}
	if o.partial == "" {
		o.partial = files.Unused(beforeEnding(name, ".partial"), nil)
	}
	return o.partial
}

// firstMoving is the first input that moves, or nil.
func (r *run) firstMoving() *footage.Source {
	if i := slices.IndexFunc(r.sources, func(s *footage.Source) bool { return s.Frames > 0 }); i >= 0 {
		return r.sources[i]
	}
	return nil
}

// clip is the first video among the inputs, whose timing and sound a video output takes, or nil.
func (r *run) clip() *video.Clip {
	if lead := r.firstMoving(); lead != nil {
		return lead.Clip
	}
	return nil
}

// time settles the run's frames, length and rate from the job, the workspace and the inputs.
func (r *run) time(job *RenderJob, w *Workspace) error {
	lead := r.firstMoving()
	moving := 0
	r.frames = job.Frames
	r.fps = cmp.Or(w.FPS, renderFPS)
	if lead != nil {
		moving = lead.Frames
	}
	if lead != nil && lead.Rate() > 0 {
		r.fps = cmp.Or(w.FPS, lead.Rate())
		r.retimed = r.fps != lead.Rate()
	}
	if job.Whole {
		r.frames = frames.Range{Last: min(cmp.Or(w.length, moving, 1), cmp.Or(moving, math.MaxInt)) - 1}
	}
	r.length = cmp.Or(w.length, moving, r.frames.Last+1)
	r.guessed = w.length+moving == 0 && !job.Whole && !job.Counted && r.frames.Last > 0
	if moving > 0 && r.frames.Last >= moving {
		return fmt.Errorf("%s has frames 0 to %d, and frame %d was asked for", lead.Path, moving-1, r.frames.Last)
	}
	if err := r.chooseFrames(job); err != nil {
		return err
	}
	for _, s := range r.sources {
		if s.Frames > 0 && s.Frames <= r.frames.Last {
			r.warn(fmt.Sprintf("%s ends after %d frame(s); its last is held", s.Path, s.Frames))
		}
		if job.Whole && w.length == 0 && s.Frames > moving {
			r.warn(fmt.Sprintf("the run ends with %s, so only %d of the %d frames of %s are used", lead.Path, moving, s.Frames, s.Path))
		}
	}
	return nil
}

// chooseFrames settles which frames each output takes. If all take the first alone, the run has no other.
func (r *run) chooseFrames(job *RenderJob) error {
	later := false
	for _, o := range r.outputs {
		if err := o.chooseFrames(r.frames, !job.Whole); err != nil {
			return err
		}
		if o.takes == firstFrame && r.frames.Count() > 1 {
			r.warn(fmt.Sprintf("%s holds one picture, so it has frame 0 of %d; name it %s for them all, or choose one with --frames N-N",
				o.Name(0), r.frames.Count(), o.withNumber()))
		}
		later = later || o.takes != firstFrame
	}
	if !later {
		r.frames.Last = r.frames.First
	}
	return nil
}

// open finds out what the file of a folder job is. A failure is the run's alone.
func (r *run) open(ctx context.Context, job *RenderJob, w *Workspace) {
	var err error
	r.sources[0], err = footage.Open(ctx, r.file, w.Inputs[0].options())
	if err == nil {
		err = r.time(job, w)
	}
	for _, o := range r.outputs {
		err = cmp.Or(err, job.checkEnding(o))
	}
	r.fail(beforeAnyFrame, err)
}
