package app

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/media/frames"
)

// BufferOutput asks for a kernel's buffer to be written as numbers.
type BufferOutput struct {
	Name string // [NODE.]ARG, or empty for the first buffer of the last node that has any
	File frames.Pattern
}

// frameChoice says which of a run's frames an output takes.
type frameChoice uint8

const (
	eachFrameApart frameChoice = iota // a numbered file for each
	allFramesInOne                    // a video or an animation
	firstFrame                        // a single picture
	lastFrame                         // a single buffer
)

// output is one -o or --buffer of a run.
type output struct {
	batch.Output
	takes  frameChoice
	buffer *BufferOutput // nil for a picture or video

	partial  string          // the name that a crash has given the sink, if there was one
	first    *outputEncoding // of the first frame, if all frames must be like it
	sink     frameSink       // for allFramesInOne; nil before the first frame
	previous chan struct{}   // closed once the sink has the frame before; nil before the first frame
}

func newOutput(pattern frames.Pattern, file string) *output {
	return &output{Output: batch.Output{Pattern: pattern, File: file}}
}

// chooseFrames settles which frames the output takes, and refuses frames that it cannot take.
// chosen is whether the user has asked for these very frames.
func (o *output) chooseFrames(r frames.Range, chosen bool) error {
	name := o.Name(r.First)
	format, _ := imagefile.Describe(name)
	switch {
	case o.Video() && o.Numbered():
		return fmt.Errorf("a video takes all frames, so %s needs no number", o.Pattern)
	case o.Numbered() && r.Count() > maxOutputs:
		return fmt.Errorf("%d frames are past the limit of %d a run; split them with --frames A-B", r.Count(), maxOutputs)
	case o.Numbered():
		o.takes = eachFrameApart
	case o.buffer != nil:
		o.takes = lastFrame
	case o.Video() || r.Count() > 1 && format.Frames:
		o.takes = allFramesInOne
	case r.Count() > 1 && chosen:
		return fmt.Errorf("%d frames need a number in the output's name, as in -o %s, or a video's ending; --frames 1 renders the first alone",
			r.Count(), o.withNumber())
	default:
		o.takes = firstFrame
	}
	return nil
}

// unify has all frames of a video or an animation stored as the first is. It is called in the order of the frames.
func (o *output) unify(e outputEncoding) outputEncoding {
	if o.first != nil {
		return o.first.following(e)
	}
	if format, _ := imagefile.Describe(o.Name(0)); o.takes == allFramesInOne && !format.Pages {
		first := e
		first.sourceInfo.Extras = nil // which a folder job would keep for every file
		o.first = &first
	}
	return e
}

// withNumber suggests a name that takes every frame.
func (o *output) withNumber() string { return beforeEnding(string(o.Pattern), "%04d") }

func beforeEnding(name, text string) string {
	ending := filepath.Ext(name)
	return strings.TrimSuffix(name, ending) + text + ending
}

// wants reports whether a frame of the range goes into the output.
func (o *output) wants(frame int, r frames.Range) bool {
	switch o.takes {
	case firstFrame:
		return frame == r.First
	case lastFrame:
		return frame == r.Last
	}
	return frame >= r.First
}
