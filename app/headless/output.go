package headless

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/media/frames"
)

// maxNumberedFiles limits the files of one output in one task.
const maxNumberedFiles = 1_000_000

// frameChoice says which of a task's frames an output takes.
type frameChoice uint8

const (
	eachFrameApart frameChoice = iota // Each frame goes into a numbered file.
	allFramesInOne                    // The output is a video or an animation.
	firstFrame                        // The output is a single picture.
	lastFrame                         // The output is a single buffer.
)

// output is one -o or --buffer of a task.
type output struct {
	batch.Output
	takes  frameChoice
	buffer *BufferOutput // nil for a picture or a video
	slices int           // The files that the slices of a volume have gone to, or zero.
	// isMeasured means that the output gets the job's Measurement.
	isMeasured bool

	// The other fields are for allFramesInOne.
	sink          frameSink        // nil before the first frame
	previousFrame chan struct{}    // It is closed once the sink has the frame before. It is nil before the first frame.
	firstEncoding *encode.Encoding // It is set if all frames must be stored like the first.
	partialName   string           // The name that the file has after a crash, if there was a crash.
}

func newOutput(pattern frames.Pattern, file string) *output {
	return &output{Output: batch.Output{Pattern: pattern, File: file}}
}

// chooseFrames decides which frames the output takes, and refuses frames that it cannot take.
func (o *output) chooseFrames(all frames.Range, span Span) error {
	format, _ := imagefile.OutputFormat(o.Name(all.First))
	several := all.Count() > 1
	switch {
	case o.IsVideo() && o.Numbered():
		return fmt.Errorf("a video takes all frames, so %s needs no number", o.Pattern)
	case o.Numbered() && all.Count() > maxNumberedFiles:
		return fmt.Errorf("%d frames are past the limit of %d a run; split them with --frames A-B", all.Count(), maxNumberedFiles)
	case o.Numbered():
		o.takes = eachFrameApart
	case o.buffer != nil:
		o.takes = lastFrame
	case o.IsVideo() || several && format.Frames && !o.isMeasured:
		o.takes = allFramesInOne
	case several && span != AllFrames && o.isMeasured:
		return fmt.Errorf("%d frames need a number in the output's name, as in -o %s; --frames N-N measures one frame", all.Count(), o.numberedName())
	case several && span != AllFrames: // The user has asked for these very frames, so none may be dropped.
		const message = "%d frames need a number in the output's name, as in -o %s, or a video's ending; --frames 1 renders the first alone"
		return fmt.Errorf(message, all.Count(), o.numberedName())
	default:
		o.takes = firstFrame
	}
	return nil
}

// takesFrame reports whether one of a task's frames goes into the output.
func (o *output) takesFrame(frame int, all frames.Range) bool {
	switch o.takes {
	case firstFrame:
		return frame == all.First
	case lastFrame:
		return frame == all.Last
	}
	return frame >= all.First
}

// matchFirstFrame makes every frame of a video or an animation be stored as its first frame is. Pages of a TIFF may differ.
// It must be called in the order of the frames.
func (o *output) matchFirstFrame(encoding encode.Encoding) encode.Encoding {
	if o.firstEncoding != nil {
		return o.firstEncoding.ApplyTo(encoding)
	}
	format, _ := imagefile.OutputFormat(o.Name(0))
	if o.takes == allFramesInOne && !format.Pages {
		first := encoding
		first.SourceInfo.Extras = nil // A job with Each would otherwise keep the other layers of every file in memory.
		o.firstEncoding = &first
	}
	return encoding
}

// numberedName suggests a name that takes every frame.
func (o *output) numberedName() string { return insertBeforeEnding(string(o.Pattern), "%04d") }

func insertBeforeEnding(name, text string) string {
	ending := filepath.Ext(name)
	return strings.TrimSuffix(name, ending) + text + ending
}
