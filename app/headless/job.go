package headless

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

// Job describes a render.
type Job struct {
	Pipeline workspace.Pipeline
	Outputs  []frames.Pattern // Pictures and videos, for the pipeline's outputs in order.
	Buffers  []BufferOutput
	Options  encode.Options
	Frames   frames.Range
	Span     Span
	// Measurement, if it is set, is what all Outputs get in place of the pipeline's pictures.
	Measurement *ProbeOptions

	Each         []string // Globs, folders or files. Each file is the first input of one task.
	SkipExisting bool

	Route   interop.Options
	Check   bool          // Report pixels that are never written, NaN, and writes past a buffer's end.
	Timeout time.Duration // The limit for the kernels of one frame, or zero for no limit.
	Trace   string        // A file for the timeline of events. It may be empty.

	// StatusPage is the page that a Supervisor has given this process, or nil.
	StatusPage *child.StatusPage
	// Gate is held while a file is being written. It may be nil.
	Gate *WriteGate

	// OnTimeout is called on another goroutine. It must end the process, since a kernel cannot be stopped.
	OnTimeout func(error)
	// The other callbacks are called one at a time, and may be nil.
	OnOpened   func(interop.Info)    // The pipeline is ready to run.
	OnProgress func(done, total int) // Frames have been written or given up.
	OnFailure  func(Failure)         // A file of Each has failed.
}

// Span says how a job's Frames relate to the whole animation.
type Span int

const (
	// AllFrames ignores Frames, and renders as many frames as the pipeline or a moving input has.
	AllFrames Span = iota
	// FrameCount means that Frames is the whole animation, as with --frames N.
	FrameCount
	// FrameRange means that Frames may be a part of a longer animation, as with --frames A-B.
	FrameRange
)

// BufferOutput asks for a kernel's buffer, or a picture of one of its passes, to be written as numbers. If the file is a mesh,
// it gets the geometry of the node that Name names.
type BufferOutput struct {
	Name string // [NODE.][PASS.]ARG, or empty for the first buffer of the last node that has any.
	File frames.Pattern
}

func (job *Job) loadWorkspace() (*workspace.Workspace, error) {
	if err := cmp.Or(job.check(), job.Route.Prepare()); err != nil {
		return nil, err
	}
	pipeline := job.Pipeline
	if len(job.Each) > 0 { // Each task puts its own file in this place.
		pipeline.Inputs = slices.Concat([]string{"the first input"}, pipeline.Inputs)
	}
	pipeline.Kernels = pipeline.KernelsOrDefault()
	return workspace.Load(workspace.LoadRequest{Pipeline: pipeline})
}

// outputsFor lists the outputs of one task: the pictures and videos, and then the buffers. file is empty without Each.
func (job *Job) outputsFor(file string) (outputs []*output) {
	for _, pattern := range job.Outputs {
		o := newOutput(pattern, file)
		o.isMeasured = job.Measurement != nil
		outputs = append(outputs, o)
	}
	for i, buffer := range job.Buffers {
		o := newOutput(buffer.File, file)
		o.buffer = &job.Buffers[i]
		outputs = append(outputs, o)
	}
	return outputs
}

// check refuses a job that is wrong whatever its inputs hold.
func (job *Job) check() error {
	if err := job.findMistake(); err != nil {
		return workspace.UsageError{Err: err}
	}
	return nil
}

func (job *Job) findMistake() error {
	outputs := job.outputsFor("")
	if len(outputs) == 0 {
		return errors.New("there is nothing to write; name a picture or a video with --output, or a buffer's file with --buffer")
	}
	if err := job.checkMeasurement(); err != nil {
		return err
	}
	for _, o := range outputs {
		if job.endingFollowsInput(o) {
			continue
		}
		if err := job.checkEnding(o); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(job.Each, meshfile.HasExtension) {
		return errors.New("--each takes pictures and videos; give a mesh with -i, in a render of its own")
	}
	if job.Pipeline.IsEmpty() && len(job.Each) == 0 {
		name := outputs[0].Name(job.Frames.First)
		return fmt.Errorf("there is nothing to render into %s; give a picture with -i, a kernel with -k, or a pipeline file", name)
	}
	return job.checkOptionsApply(outputs)
}

func (job *Job) checkMeasurement() (err error) {
	switch {
	case job.Measurement == nil:
	case len(job.Outputs) == 0:
		err = errors.New("--probe and --heat write to --output; name a file, as in -o values.exr")
	case job.Measurement.Probe != "":
		_, err = probeReadings(job.Measurement.Probe)
	}
	return err
}

// endingFollowsInput reports whether each file of Each gives the output its own ending.
func (job *Job) endingFollowsInput(o *output) bool {
	return len(job.Each) > 0 && strings.Contains(string(o.Pattern), "{ext}")
}

// checkOptionsApply refuses a codec or a quality that would have no effect.
func (job *Job) checkOptionsApply(outputs []*output) error {
	takesCodec := false
	takesQuality := false
	for _, o := range outputs {
		format, _ := imagefile.OutputFormat(o.Name(0))
		takesCodec = takesCodec || o.IsVideo() || job.endingFollowsInput(o)
		takesQuality = takesQuality || takesCodec || format.Quality
	}

	switch {
	case job.Options.Codec != "" && !takesCodec:
		return errors.New("--codec is for a video, and no output is one")
	case job.Options.Quality != 0 && !takesQuality:
		return errors.New("--quality is for JPEG, WebP and video, and no output is one of those")
	}
	return nil
}

func (job *Job) checkEnding(o *output) error {
	name := o.Name(0)
	switch {
	case o.isMeasured && !imagefile.HoldsData(name):
		return fmt.Errorf("%s cannot hold the numbers of --probe or --heat; end its name in %s", name, imagefile.DataEndings)
	case o.buffer != nil && meshfile.HasExtension(name):
		return nil
	case o.buffer != nil && !imagefile.HoldsData(name):
		const advice = "end its name in .npy or .csv, or for a picture also in .exr, .tif or .png"
		return fmt.Errorf("cannot tell the format in which to write a buffer to %s; %s", name, advice)
	case (o.isMeasured || o.buffer != nil) && holdsTable(name):
		return nil
	}
	return job.Options.Check(name)
}

// holdsTable reports whether a file of that name can hold a buffer that is not a picture. Such a file takes any type.
func holdsTable(name string) bool {
	ending := strings.ToLower(filepath.Ext(name))
	return ending == ".npy" || ending == ".csv"
}
