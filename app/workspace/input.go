package workspace

import (
	"context"
	"slices"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// NoFrame is the Frame of an Input whose picture must be decoded again.
const NoFrame = -1

// Input is one input of the graph, with its current picture.
type Input struct {
	Name   string // The file's path, or a description of a generated picture.
	Place  string // Where a pipeline file names the input, if one does.
	Layer  string // The layer that the kernels get. It is empty for the file's main picture.
	IsData bool   // The user has marked the input as not being colours.

	Footage     *footage.Source // nil for the sample picture and for generated pictures
	Moves       bool            // The picture may differ from one frame to the next.
	Picture     *pixel.Image    // In a render, a moving input's pixels may already have been reused.
	Frame       int             // The frame of the footage that Picture holds, or NoFrame.
	Translucent bool            // The picture is not opaque.

	stamp files.Stamp // Of the footage, from before Read opened it.
}

// Options returns what opening the input's footage needs.
func (in Input) Options() footage.Options { return footage.Options{Data: in.IsData, Layer: in.Layer} }

// Clip returns the input's video, or nil if the input is not a video.
func (in Input) Clip() *video.Clip {
	if in.Footage == nil {
		return nil
	}
	return in.Footage.Clip
}

// Layers returns the layers that the input's file offers, and the layer that the kernels get now. Most files have none.
func (in Input) Layers() (names []string, chosen string) {
	if in.Picture == nil {
		return nil, ""
	}
	return imagefile.Layers(in.Picture)
}

// FrameAt returns the frame of the footage that a frame of the timeline shows. Footage that has ended holds its last frame.
func (in Input) FrameAt(frame int) int { return min(frame, max(in.Footage.Frames-1, 0)) }

// NeedsDecoding reports whether the picture is out of date for a frame of the timeline.
func (in Input) NeedsDecoding(frame int) bool {
	return in.Frame == NoFrame || in.Moves && in.Frame != in.FrameAt(frame)
}

// Read opens the input's file, and decodes its first frame.
func (in *Input) Read(ctx context.Context) (err error) {
	if in.Name == samplePath(samplePicture) {
		*in, err = SampleInput()
		return err
	}
	in.stamp = footage.StampOf(in.Name)
	in.Footage, err = footage.Open(ctx, in.Name, in.Options())
	if err != nil {
		return err
	}
	in.Moves = in.Footage.Frames > 1
	return in.ReadFirstFrame(ctx)
}

// ReadFirstFrame decodes the first frame of footage that is open.
func (in *Input) ReadFirstFrame(ctx context.Context) error {
	picture, err := in.Footage.First(ctx)
	if err != nil {
		return err
	}
	in.Picture = picture
	in.Frame = 0
	in.Translucent = IsTranslucent(in.Footage, picture)
	return nil
}

// IsTranslucent reports whether a decoded picture has any alpha below 1. It skips the scan for footage without alpha.
func IsTranslucent(source *footage.Source, picture *pixel.Image) bool {
	return !source.Opaque && !picture.Opaque()
}

// ReadInputs reads the first frame of each input. An input that is among the known ones is copied from there instead.
func (g *Graph) ReadInputs(ctx context.Context, known []Input) error {
	for i := range g.Inputs {
		in := &g.Inputs[i]
		j := slices.IndexFunc(known, func(k Input) bool { return k.Name == in.Name && k.Options() == in.Options() })
		if j >= 0 {
			*in = known[j]
		} else if err := in.Read(ctx); err != nil {
			return AtPlace(in.Place, err)
		}
	}
	return nil
}

// InputNotes lists the decoders' notes about the inputs.
func (g *Graph) InputNotes() (notes []string) {
	for _, in := range g.Inputs {
		if in.Footage != nil {
			notes = append(notes, in.Footage.Notes()...)
		}
	}
	return notes
}

// FirstMovingInput returns the footage of the first input that has several frames, or nil.
func (g *Graph) FirstMovingInput() *footage.Source {
	i := slices.IndexFunc(g.Inputs, func(in Input) bool { return in.Moves })
	if i < 0 {
		return nil
	}
	return g.Inputs[i].Footage
}
