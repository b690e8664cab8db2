package imagefile

import (
	"fmt"
	"io"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// Writer writes pictures. The zero value has the default options.
type Writer struct {
	Quality    int // from 1 to 100, or 0 for the format's default
	Metadata   metadata.Policy
	Frames     int  // how many frames an animation will have, or 0 if that is not known
	ExactDepth bool // the user chose the sample type, so it is never widened

	keepsAlpha bool // an opaque picture gets alpha too, because other slices of its volume need it
}

// Write saves a picture with the default options, and discards the notes.
func Write(path string, m *pixel.Image) error {
	_, err := Writer{}.Write(path, m)
	return err
}

// Write saves a picture in the format that the path's extension names, and replaces the file atomically. The file gets
// samples of the type m.Samples(), and m.Format must be that type's format or RGBA32F. The notes tell the user what the
// file could not hold. A volume goes into a format that holds none as a mosaic of its slices.
func (w Writer) Write(path string, m *pixel.Image) (notes []string, err error) {
	c, err := codecForWriting(path)
	if err != nil {
		return nil, err
	}
	if m.Size.IsVolume() {
		return w.writeVolume(c, path, m)
	}
	job, err := w.prepare(c, m, 1)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := files.Write(path, func(file io.Writer) error { return c.encode(file, job) }); err != nil {
		return nil, err
	}
	return job.notes, nil
}

// videoFrame is a codec that only describes what a video can hold of a picture.
var videoFrame = &codec{Format: Format{Name: "a video", Alpha: true, Samples: eightOrSixteen}, metadata: metadata.KindAspect}

// NotesForVideo returns notes on what a picture's file held that a video made from the picture will not.
func (w Writer) NotesForVideo(m *pixel.Image) []string {
	job, err := w.prepare(videoFrame, m, 1)
	if err != nil || m.SourceInfo.Extras == nil {
		return nil
	}
	return job.notes
}
