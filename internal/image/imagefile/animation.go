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

// frameEncoder writes a file of two or more frames.
type frameEncoder interface {
	add(o *encodeJob, duration time.Duration) error
	// finish completes the file, and may add to the notes of the first frame's output.
	finish() error
	// release frees what the encoder holds beside the file.
	release()
}

// Animation is a file of several frames that is being written. It ends in Close or Abort.
type Animation struct {
	writer Writer
	codec  *codec
	path   string
	plays  int
	file   *files.PendingFile // nil once it has ended

	// The first frame waits until a second shows that the file is no still.
	waiting  *pixel.Image
	duration time.Duration
	encoder  frameEncoder
	first    *encodeJob
	notes    []string
}

// Create starts a file of several frames, which is played so many times, or for ever if that is 0.
func (w Writer) Create(path string, plays int) (*Animation, error) {
	c, err := writerFor(path)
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
	return &Animation{writer: w, codec: c, path: path, plays: max(plays, 0), file: file}, nil
}

var errEnded = errors.New("the file has been closed")

func (a *Animation) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", a.path, err)
}

// Add appends a frame, as Writer.Write takes it. It keeps no reference to the pixels. If it refuses a frame, Close still keeps the earlier ones.
func (a *Animation) Add(m *pixel.Image, duration time.Duration) error {
	if a.file == nil {
		return a.failure(errEnded)
	}
	if a.waiting == nil && a.encoder == nil {
		a.waiting = &pixel.Image{Size: m.Size, Format: m.Format, Pix: slices.Clone(m.Pix), SourceInfo: m.SourceInfo}
		a.duration = duration
		return nil
	}
	if a.encoder == nil {
		encoder, err := a.codec.animate(a.file, a.path, a.plays)
		if err != nil {
			return err
		}
		a.encoder = encoder
		first := a.waiting
		a.waiting = nil
		if err := a.encode(first, a.duration); err != nil {
			a.Abort()
			return a.failure(err)
		}
	}
	return a.failure(a.encode(m, duration))
}

func (a *Animation) encode(m *pixel.Image, duration time.Duration) error {
	const several = 2
	o, err := a.writer.prepare(a.codec, m, several)
	if err != nil {
		return err
	}
	if a.first == nil {
		a.first = o
	}
	if !a.codec.Pages {
		if m.Size != a.first.picture.Size {
			return fmt.Errorf("a frame of %v follows frames of %v, and %s has one size for all; write a .tif or numbered files",
				m.Size, a.first.picture.Size, a.codec.Name)
		}
		if o.space.Resolved(false) != a.first.space.Resolved(false) {
			o.note("the frames differ in their colour descriptions, and %s has the first one for all; a .tif or numbered files keep them", a.codec.Name)
		}
	}
	if err := a.encoder.add(o, max(duration, 0)); err != nil {
		return err
	}
	a.notes = remark.Add(a.notes, o.notes...)
	return nil
}

// Close finishes the file, which is a still if it has one frame. The notes are as Writer.Write gives them, each once.
func (a *Animation) Close() (notes []string, err error) {
	defer a.Abort()
	switch {
	case a.file == nil:
		err = errEnded
	case a.encoder != nil:
		err = a.encoder.finish()
	case a.waiting == nil:
		err = errors.New("it has no frames")
	default:
		a.first, err = a.writer.prepare(a.codec, a.waiting, 1)
		if err == nil {
			err = a.codec.encode(a.file, a.first)
		}
	}
	if err != nil {
		return nil, a.failure(err)
	}
	if err := a.file.Commit(); err != nil {
		return nil, err
	}
	return remark.Add(a.notes, a.first.notes...), nil
}

// Abort removes the unfinished file. It does nothing after Close.
func (a *Animation) Abort() {
	if a.file == nil {
		return
	}
	if a.encoder != nil {
		a.encoder.release()
	}
	a.file.Discard()
	a.file = nil
}
