package imagefile

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/remark"
)

// frameEncoder writes a file of two or more frames. Each format that holds several frames implements it.
type frameEncoder interface {
	// add appends one frame.
	add(job *encodeJob, duration time.Duration) error
	// finish completes the file. It may add notes to the first frame's encodeJob.
	finish() error
	// release frees whatever the encoder holds apart from the output file.
	release()
}

// AnimationWriter writes a file of several frames. The caller must end it with Close or Abort.
type AnimationWriter struct {
	writer Writer
	codec  *codec
	path   string
	plays  int
	file   *files.PendingFile // nil after Close or Abort

	// The first frame and its duration are held back until a second frame shows that the file is not a still.
	heldFrame    *pixel.Image
	heldDuration time.Duration

	encoder frameEncoder // nil until the second frame
	first   *encodeJob   // the first frame's job, which later frames must agree with
	notes   []string
}

// Create starts a file of several frames. plays is how many times the animation is played, or 0 to loop for ever.
func (w Writer) Create(path string, plays int) (*AnimationWriter, error) {
	c, err := codecForWriting(path)
	if err != nil {
		return nil, err
	}
	if c.animate == nil {
		return nil, fmt.Errorf("cannot write %s: %s holds one picture", path, c.Name)
	}
	file, err := files.NewPendingFile(path)
	if err != nil {
		return nil, err
	}
	return &AnimationWriter{writer: w, codec: c, path: path, plays: max(plays, 0), file: file}, nil
}

var errClosed = errors.New("the file has been closed")

// wrapError adds the file's path to an error. It returns nil for nil.
func (a *AnimationWriter) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", a.path, err)
}

// Add appends a frame, which must be a picture that Writer.Write would accept. Add keeps no reference to the pixels.
// If it refuses a frame, Close still keeps the earlier frames.
func (a *AnimationWriter) Add(m *pixel.Image, duration time.Duration) error {
	if a.file == nil {
		return a.wrapError(errClosed)
	}
	if m.Size.IsVolume() {
		return a.addVolume(m, duration)
	}
	if a.heldFrame == nil && a.encoder == nil {
		a.heldFrame = &pixel.Image{Size: m.Size, Format: m.Format, Pix: slices.Clone(m.Pix), SourceInfo: m.SourceInfo}
		a.heldDuration = duration
		return nil
	}

	if a.encoder == nil {
		encoder, err := a.codec.animate(a.file, a.path, a.plays)
		if err != nil {
			return err
		}
		a.encoder = encoder
		first := a.heldFrame
		a.heldFrame = nil
		if err := a.encode(first, a.heldDuration); err != nil {
			a.Abort()
			return a.wrapError(err)
		}
	}
	return a.wrapError(a.encode(m, duration))
}

// encode checks a frame against the first frame, and passes it to the encoder.
func (a *AnimationWriter) encode(m *pixel.Image, duration time.Duration) error {
	const several = 2
	job, err := a.writer.prepare(a.codec, m, several)
	if err != nil {
		return err
	}
	if a.first == nil {
		a.first = job
	}

	if !a.codec.Pages {
		if m.Size != a.first.picture.Size {
			return fmt.Errorf("a frame of %v follows frames of %v, and %s has one size for all; write a .tif or numbered files",
				m.Size, a.first.picture.Size, a.codec.Name)
		}
		if job.space.Resolved(false) != a.first.space.Resolved(false) {
			job.note("the frames differ in their colour descriptions, and %s has the first one for all; a .tif or numbered files keep them", a.codec.Name)
		}
	}

	if err := a.encoder.add(job, max(duration, 0)); err != nil {
		return err
	}
	a.notes = remark.Add(a.notes, job.notes...)
	return nil
}

// Close finishes the file, which is a still if it has only one frame. It returns the same notes as Writer.Write, without
// repeats.
func (a *AnimationWriter) Close() (notes []string, err error) {
	defer a.Abort()
	switch {
	case a.file == nil:
		err = errClosed
	case a.encoder != nil:
		err = a.encoder.finish()
	case a.heldFrame == nil:
		err = errors.New("it has no frames")
	default:
		a.first, err = a.writer.prepare(a.codec, a.heldFrame, 1)
		if err == nil {
			err = a.codec.encode(a.file, a.first)
		}
	}
	if err != nil {
		return nil, a.wrapError(err)
	}

	if err := a.file.Commit(); err != nil {
		return nil, err
	}
	return remark.Add(a.notes, a.first.notes...), nil
}

// Abort removes the unfinished file. It does nothing after Close.
func (a *AnimationWriter) Abort() {
	if a.file == nil {
		return
	}
	if a.encoder != nil {
		a.encoder.release()
	}
	a.file.Discard()
	a.file = nil
}
