package headless

import (
	"context"
	"fmt"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// frameSink is one file that takes all of a task's frames, in order.
type frameSink interface {
	// add may change the picture's pixels.
	add(sinkFrame) error
	// finish gives the file its name. The notes are for the user.
	finish() (notes []string, err error)
	// abort removes the file, unless the file is finished.
	abort()
}

type sinkFrame struct {
	number   int
	picture  *pixel.Image
	encoding encode.Encoding

	// These are set for a video only. They take a scan of the picture, which is done before the frame's turn comes.
	opaque          bool
	needsBackground bool
}

// openSink starts a video or an animation, given its first frame.
func (t *task) openSink(ctx context.Context, o *output, first sinkFrame, options encode.Options) (frameSink, error) {
	name := t.sinkName(o)
	if o.IsVideo() {
		return t.openVideo(ctx, name, first, options)
	}

	writer := options.PictureWriter()
	writer.Frames = t.endFrame() - t.frames.First
	animation, err := writer.Create(name, t.loopCount())
	if err != nil {
		return nil, err
	}
	format, _ := imagefile.OutputFormat(o.Name(0))
	t.warn(first.encoding.LostTracksNote(format.Name, options))
	return &animationSink{animation, t}, nil
}

// sinkName returns the name of a video or an animation. A file that a crash has cut short gets another name, so that it is
// not mistaken for the whole.
func (t *task) sinkName(o *output) string {
	if t.earlier.crash == nil {
		return o.Name(0)
	}
	if o.partialName == "" {
		o.partialName = files.UnusedName(insertBeforeEnding(o.Name(0), ".partial"), nil)
	}
	return o.partialName
}

type videoSink struct {
	writer *video.Writer
	task   *task

	flattening   bool // A frame has been laid over black, and all later frames will be too.
	droppedAlpha bool // A translucent frame has been written as if it were opaque.
}

// openVideo starts an encoder. If no input video says whether there is alpha, the first frame decides.
func (t *task) openVideo(ctx context.Context, name string, first sinkFrame, options encode.Options) (frameSink, error) {
	picture := first.picture
	encoding := first.encoding
	spec := video.OutputSpec{
		Size:     picture.Size,
		Format:   picture.Format,
		Space:    encoding.SourceInfo.Space,
		Samples:  encoding.SourceInfo.Samples,
		Alpha:    options.Alpha,
		Scaled:   encoding.Scaled,
		Aspect:   encoding.SourceInfoFor(picture.Size).Aspect,
		Source:   t.sourceClip(),
		First:    t.frames.First,
		Count:    t.endFrame() - t.frames.First,
		FPS:      t.fps,
		Retime:   t.retimed,
		Plays:    t.loopCount(),
		Codec:    options.Codec,
		Quality:  options.Quality,
		Metadata: options.Metadata,
	}
	if spec.Alpha == video.AlphaAuto && spec.Source == nil && !first.opaque {
		spec.Alpha = video.AlphaKeep
	}
	if spec.Source == nil && t.keepsInputTiming() {
		for frame := t.frames.First; frame < t.endFrame(); frame++ {
			spec.Durations = append(spec.Durations, t.frameDuration(frame))
		}
	}

	writer, err := video.Create(ctx, name, spec)
	if err != nil {
		return nil, err
	}
	picture.SourceInfo = encoding.SourceInfo
	t.warn(options.PictureWriter().NotesForVideo(picture)...)
	return &videoSink{writer: writer, task: t}, nil
}

func (s *videoSink) add(frame sinkFrame) error {
	if s.writer.KeepsAlpha() || frame.opaque {
		return s.writer.Write(frame.picture)
	}

	if frame.needsBackground && !s.flattening {
		s.flattening = true
		if s.droppedAlpha {
			const advice = "--alpha keep or --alpha drop treats them all alike"
			s.task.warn(fmt.Sprintf("alpha is taken for a mask from frame %d on, and was left out of the frames before it; %s", frame.number, advice))
		}
	}
	if s.flattening {
		s.task.warn(encode.Flatten(frame.picture, "the video", encode.Black))
	} else {
		s.droppedAlpha = true
	}
	return s.writer.Write(frame.picture)
}

func (s *videoSink) finish() (notes []string, err error) {
	err = s.writer.Finish()
	return s.writer.Warnings(), err
}

func (s *videoSink) abort() { s.writer.Abort() }

// animationSink writes an animated PNG or WebP, or a TIFF of several pages.
type animationSink struct {
	animation *imagefile.AnimationWriter
	task      *task
}

func (s *animationSink) add(frame sinkFrame) error {
	frame.picture.SourceInfo = frame.encoding.SourceInfoFor(frame.picture.Size)
	return s.animation.Add(frame.picture, s.task.frameDuration(frame.number))
}

func (s *animationSink) finish() (notes []string, err error) { return s.animation.Close() }

func (s *animationSink) abort() { s.animation.Abort() }
