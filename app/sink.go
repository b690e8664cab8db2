package app

import (
	"context"
	"fmt"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// frameSink is one file that takes all of a run's frames, in order.
type frameSink interface {
	// add may change the picture's pixels.
	add(sinkFrame) error
	// finish gives the file its name. The notes are for the user.
	finish() (notes []string, err error)
	// abort removes the file unless it is finished.
	abort()
}

type sinkFrame struct {
	number       int
	picture      *pixel.Image
	encoding     outputEncoding
	opaque       bool
	showsThrough bool // it must be laid over a background if the file has no alpha
}

// openSink starts a video or an animation, given its first frame.
func (r *run) openSink(ctx context.Context, o *output, first *pixel.Image, e outputEncoding, options OutputOptions) (frameSink, error) {
	if o.Video() {
		return r.openVideo(ctx, r.sinkName(o), first, e, options)
	}
	writer := options.pictureWriter()
	writer.Frames = r.end() - r.frames.First
	animation, err := writer.Create(r.sinkName(o), r.plays())
	if err != nil {
		return nil, err
	}
	format, _ := imagefile.Describe(o.Name(0))
	r.warn(e.noteOnTracks(format.Name, options))
	return &animationSink{animation, r}, nil
}

type videoSink struct {
	writer   *video.Writer
	run      *run
	flattens bool // it has laid a frame over black, and does so with all that follow
	dropped  bool // it has written a translucent frame as if that were opaque
}

// openVideo starts an encoder. Where no clip says whether there is alpha, the first frame does.
func (r *run) openVideo(ctx context.Context, name string, first *pixel.Image, e outputEncoding, options OutputOptions) (frameSink, error) {
	spec := video.OutputSpec{
		Size: first.Size, Format: first.Format, Space: e.sourceInfo.Space, Samples: e.sourceInfo.Samples, Alpha: options.Alpha,
		Scaled: e.scaled, Aspect: e.sourceInfoAt(first.Size).Aspect,
		Source: r.clip(), First: r.frames.First, Count: r.end() - r.frames.First, FPS: r.fps, Retime: r.retimed, Plays: r.plays(),
		Codec: options.Codec, Quality: options.Quality, Metadata: options.Metadata,
	}
	if spec.Alpha == video.AlphaAuto && spec.Source == nil && !first.Opaque() {
		spec.Alpha = video.AlphaKeep
	}
	if spec.Source == nil && r.timed() {
		for frame := r.frames.First; frame < r.end(); frame++ {
			spec.Durations = append(spec.Durations, r.duration(frame))
		}
	}
	writer, err := video.Create(ctx, name, spec)
	if err != nil {
		return nil, err
	}
	first.SourceInfo = e.sourceInfo
	r.warn(options.pictureWriter().NotesForVideo(first)...)
	return &videoSink{writer: writer, run: r}, nil
}

func (s *videoSink) add(f sinkFrame) error {
	if s.writer.KeepsAlpha() || f.opaque {
		return s.writer.Write(f.picture)
	}
	if f.showsThrough && !s.flattens && s.dropped {
		s.run.warn(fmt.Sprintf("alpha is taken for a mask from frame %d on, and was left out of the frames before it; --alpha keep or --alpha drop treats them all alike", f.number))
	}
	s.flattens = s.flattens || f.showsThrough
	s.dropped = s.dropped || !s.flattens
	if s.flattens {
		s.run.warn(flatten(f.picture, "the video", false))
	}
	return s.writer.Write(f.picture)
}

func (s *videoSink) finish() (notes []string, err error) {
	err = s.writer.Finish()
	return s.writer.Warnings(), err
}

func (s *videoSink) abort() { s.writer.Abort() }

// animationSink writes an animated PNG or WebP, or a TIFF of several pages.
type animationSink struct {
	animation *imagefile.Animation
	run       *run
}

func (s *animationSink) add(f sinkFrame) error {
	f.picture.SourceInfo = f.encoding.sourceInfoAt(f.picture.Size)
	return s.animation.Add(f.picture, s.run.duration(f.number))
}

func (s *animationSink) finish() (notes []string, err error) { return s.animation.Close() }

func (s *animationSink) abort() { s.animation.Abort() }

// timed reports whether the run's frames last as long as those of its first moving input.
func (r *run) timed() bool {
	lead := r.firstMoving()
	return lead != nil && lead.Rate() > 0 && !r.retimed
}

func (r *run) duration(frame int) time.Duration {
	if r.timed() {
		return r.firstMoving().Duration(frame)
	}
	return time.Duration(float64(time.Second) / r.fps)
}

// plays is how often an output that has a loop count plays, with 0 for ever.
func (r *run) plays() int {
	if lead := r.firstMoving(); lead != nil {
		return lead.Plays
	}
	return 0
}
