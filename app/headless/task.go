package headless

import (
	"slices"
	"sync"

	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

// beforeAnyFrame is the frame of a failure that leaves nothing to write.
const beforeAnyFrame = -1

// task is one set of inputs that is taken through its frames: a whole job, or one file of a job with Each.
type task struct {
	index   int    // The task's place among the job's tasks.
	file    string // The task's file of Each, or empty.
	sources []*footage.Source
	outputs []*output
	earlier taskHistory // What processes that have crashed did of this task.
	log     *renderLog

	frames        frames.Range
	length        int  // The length of the whole animation, of which frames may be a part.
	lengthGuessed bool // Only the last frame that was asked for suggests that length.
	fps           float64
	retimed       bool // fps is not the input's own rate.

	existing      map[string]bool // The output files that --skip-existing leaves as they are.
	framesToWrite int             // The frames that have at least one file to write.
	framesSkipped int             // The frames whose files were all there before the job.

	writing sync.WaitGroup
	blank   blankDetector

	lock          sync.Mutex // It guards the fields below.
	err           error
	failedAt      int           // The frame of err. The frames before it are still written.
	wrote         []writtenFile // In any order.
	framesCounted int           // The frames that have been reported as progress.
	warnings      []string
	outcome       *taskOutcome // nil until the task has ended
}

// fail records an error, unless an earlier frame has failed too. It ignores a nil error.
func (t *task) fail(frame int, err error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if err != nil && (t.err == nil || frame < t.failedAt) {
		t.err = err
		t.failedAt = frame
	}
}

func (t *task) failure() error {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.err
}

func (t *task) failed() bool { return t.failure() != nil }

// reaches reports whether nothing has failed up to and including a frame. The decoders work ahead of the device, so a later
// frame may have failed already.
func (t *task) reaches(frame int) bool {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.err == nil || frame < t.failedAt
}

// warn records warnings. It ignores empty texts, and texts that it has had before.
func (t *task) warn(warnings ...string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	for _, warning := range warnings {
		if warning != "" && !slices.Contains(t.warnings, warning) {
			t.warnings = append(t.warnings, warning)
			t.log.add(logRecord{Task: t.index, Warning: warning})
		}
	}
}

// endFrame returns the first frame that is not rendered: the frame after the last, or the frame in which a kernel crashed.
func (t *task) endFrame() int {
	if t.earlier.crash != nil {
		return min(t.earlier.crash.Frame, t.frames.Last+1)
	}
	return t.frames.Last + 1
}

// isMissing reports whether an output takes a frame, and --skip-existing does not leave the frame out.
func (t *task) isMissing(output, frame int) bool {
	o := t.outputs[output]
	return o.takesFrame(frame, t.frames) && (len(t.existing) == 0 || !t.existing[o.Name(frame)])
}

// writes reports whether this process is to write a frame of an output.
func (t *task) writes(output, frame int) bool {
	o := t.outputs[output]
	if t.earlier.crash != nil && o.takes == allFramesInOne && files.IsStandardOutput(o.Name(0)) {
		return false // A stream has no name that could show that it is cut short.
	}
	return frame < t.endFrame() && t.isMissing(output, frame) && !t.earlier.wrote[writtenFile{output, frame}]
}

// writesAny reports whether this process is to write a frame to any output.
func (t *task) writesAny(frame int) bool {
	for output := range t.outputs {
		if t.writes(output, frame) {
			return true
		}
	}
	return false
}

// countFrames sets framesToWrite and framesSkipped, once it is known which files exist.
func (t *task) countFrames() {
	// A video may have more frames than are quick to count one by one.
	if t.outputs[0].takes == allFramesInOne && len(t.existing) == 0 && t.earlier.crash == nil {
		t.framesToWrite = t.frames.Count()
		return
	}

	for frame := t.frames.First; frame <= t.frames.Last; frame++ {
		taken := false
		missing := false
		for n, o := range t.outputs {
			taken = taken || o.takesFrame(frame, t.frames)
			missing = missing || t.isMissing(n, frame)
		}
		if taken && !missing {
			t.framesSkipped++
		}
		if t.writesAny(frame) {
			t.framesToWrite++
		}
	}
}
