package headless

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
)

// openFile opens the task's file of Each, and plans its frames. A failure fails this task only.
func (t *task) openFile(ctx context.Context, job *Job, w *workspace.Workspace, isVolume bool) {
	var err error
	t.sources[0], err = footage.Open(ctx, t.file, w.Inputs[0].Options())
	if err == nil {
		t.sources[0] = t.sources[0].AsVolume(isVolume)
		err = t.planFrames(job, w)
	}
	for _, o := range t.outputs {
		err = cmp.Or(err, job.checkEnding(o))
	}
	t.fail(beforeAnyFrame, err)
}

// planTiming sets the task's frames, length and rate from the frames that were asked for, the workspace and the inputs.
func (t *task) planTiming(w *workspace.Workspace, asked frames.Range, span Span) error {
	lead := t.firstMoving()
	leadFrames := 0
	t.fps = cmp.Or(w.FPS, workspace.DefaultFPS)
	if lead != nil {
		leadFrames = lead.Frames
	}
	if lead != nil && lead.Rate() > 0 {
		t.fps = cmp.Or(w.FPS, lead.Rate())
		t.retimed = t.fps != lead.Rate()
	}

	t.frames = asked
	if span == AllFrames {
		count := min(cmp.Or(w.Length, leadFrames, 1), cmp.Or(leadFrames, math.MaxInt))
		t.frames = frames.Range{Last: count - 1}
	}
	t.length = cmp.Or(w.Length, leadFrames, t.frames.Last+1)
	t.lengthGuessed = w.Length == 0 && leadFrames == 0 && span == FrameRange && t.frames.Last > 0
	if leadFrames > 0 && t.frames.Last >= leadFrames {
		return fmt.Errorf("%s has frames 0 to %d, and frame %d was asked for", lead.Path, leadFrames-1, t.frames.Last)
	}
	return nil
}

// planFrames sets the task's timing and the frames of its outputs, and warns of inputs whose lengths do not fit.
func (t *task) planFrames(job *Job, w *workspace.Workspace) error {
	if err := t.planTiming(w, job.Frames, job.Span); err != nil {
		return err
	}
	if err := t.chooseOutputFrames(job.Span); err != nil {
		return err
	}

	lead := t.firstMoving()
	for _, source := range t.sources {
		if source.Frames == 0 {
			continue
		}
		if source.Frames <= t.frames.Last {
			t.warn(fmt.Sprintf("%s ends after %d frame(s); its last is held", source.Path, source.Frames))
		}
		if job.Span == AllFrames && w.Length == 0 && source.Frames > lead.Frames {
			t.warn(fmt.Sprintf("the run ends with %s, so only %d of the %d frames of %s are used", lead.Path, lead.Frames, source.Frames, source.Path))
		}
	}
	return nil
}

// chooseOutputFrames decides which frames each output takes. If all take only the first frame, the task has no other frame.
func (t *task) chooseOutputFrames(span Span) error {
	needsLaterFrames := false
	for _, o := range t.outputs {
		if err := o.chooseFrames(t.frames, span); err != nil {
			return err
		}
		if o.takes != firstFrame {
			needsLaterFrames = true
		} else if t.frames.Count() > 1 {
			const warning = "%s holds one picture, so it has frame 0 of %d; name it %s for them all, or choose one with --frames N-N"
			t.warn(fmt.Sprintf(warning, o.Name(0), t.frames.Count(), o.numberedName()))
		}
	}
	if !needsLaterFrames {
		t.frames.Last = t.frames.First
	}
	return nil
}

// firstMoving returns the first input that has frames, or nil. That input sets the task's timing.
func (t *task) firstMoving() *footage.Source {
	i := slices.IndexFunc(t.sources, func(s *footage.Source) bool { return s.Frames > 0 })
	if i < 0 {
		return nil
	}
	return t.sources[i]
}

// sourceClip returns the video whose timing and sound a video output takes, or nil.
func (t *task) sourceClip() *video.Clip {
	if lead := t.firstMoving(); lead != nil {
		return lead.Clip
	}
	return nil
}

// keepsInputTiming reports whether each frame lasts as long as it does in the first moving input.
func (t *task) keepsInputTiming() bool {
	lead := t.firstMoving()
	return lead != nil && lead.Rate() > 0 && !t.retimed
}

func (t *task) frameDuration(frame int) time.Duration {
	if t.keepsInputTiming() {
		return t.firstMoving().Duration(frame)
	}
	return time.Duration(float64(time.Second) / t.fps)
}

// loopCount returns how often an animated output plays. Zero means for ever.
func (t *task) loopCount() int {
	if lead := t.firstMoving(); lead != nil {
		return lead.Plays
	}
	return 0
}
