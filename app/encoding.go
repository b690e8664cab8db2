package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// OutputOptions are the user's choices for the files that are written. The zero value keeps what the inputs had.
type OutputOptions struct {
	Depth    pixel.SampleType
	Alpha    video.AlphaMode // of pictures too
	Codec    string
	Quality  int // from 1 to 100
	Metadata metadata.Policy
}

// outputEncoding is how a result goes into one output. The window, render and bench all get it from encodingFor.
type outputEncoding struct {
	resultFormat
	sourceInfo pixel.SourceInfo // for the encoder
	// translucent is whether any input has alpha. If none has, the result's alpha is a kernel's own doing.
	translucent bool
	source      *video.Clip // that the result takes after, if any
	sourceSize  pixel.Size  // of that input, clip or not
	scaled      bool        // a node scales that to the result's size
	note        string      // for the user; may be empty
	ifMasked    string      // the same, if the result's alpha is a mask
}

// outputFormat describes a picture's or a video's name. source is the clip that a video takes after, and may be nil.
func (o OutputOptions) outputFormat(name string, source *video.Clip) (imagefile.Format, error) {
	if !video.Named(name) {
		return imagefile.Describe(name)
	}
	return imagefile.Format{Tags: video.Tags(name, source, o.Codec), Samples: []pixel.SampleType{pixel.SamplesUint8, pixel.SamplesUint16}}, nil
}

// encodingFor settles an output's depth and colours from the input that it takes after.
func (w *Workspace) encodingFor(name string, from resultSource, options OutputOptions) (outputEncoding, error) {
	if from.measured && !video.Named(name) {
		return measuredEncoding(name, options)
	}
	if len(w.Inputs) == 0 {
		e, err := generatedEncoding(name, options)
		e.ifMasked = from.ifMasked
		return e, err
	}
	in := w.Inputs[from.input]
	format, err := options.outputFormat(name, in.clip())
	if err != nil {
		return outputEncoding{}, err
	}
	e := outputEncoding{sourceInfo: in.picture.SourceInfo, translucent: slices.ContainsFunc(w.Inputs, func(in Input) bool { return in.translucent })}
	e.sourceInfo.Samples = cmp.Or(options.Depth, format.Nearest(w.depth(in)))
	e.sourceInfo.Data = in.colorless()
	e.sourceSize = in.picture.Size
	e.ifMasked = from.ifMasked
	e.source, e.scaled = in.clip(), slices.ContainsFunc(w.Nodes, (*Node).scales)
	e.format = deliveryFormat(e.sourceInfo.Samples)
	if video.Named(name) && in.clip() != nil && in.picture.Format.Floating() { // so that values outside 0..1 reach the encoder
		e.format = pixel.RGBA32F
	}
	if video.Named(name) {
		e.sourceInfo.Whole = false
	} else if e.sourceInfo.Whole { // The encoder makes integers of the numbers themselves.
		e.format = pixel.RGBA32F
	}

	floats := e.sourceInfo.Samples.Floating()
	if format.Raw { // The values stay as they are, unless they are light that integers would hold badly.
		e.sourceInfo.Space = colorspace.Space{}
		if !floats && in.space().Writable() {
			e.space = in.space()
		}
		return e, nil
	}
	e.sourceInfo.Space = w.outputSpace(name, in, format.Tags, e.sourceInfo.Samples, options)
	e.space = e.sourceInfo.Space.Resolved(floats)
	if video.Named(name) && in.clip() != nil && !e.sourceInfo.Space.Tagged() && in.space().Primaries.StandardDefinition() {
		e.space.Primaries = in.space().Primaries
	}
	if colorspace.Between(in.space(), e.space).ToneMaps() {
		e.note = "the high dynamic range is tone mapped to sRGB; an .exr keeps it, and so does a .png, .mp4, .mov or .mkv with --depth 16"
	}
	return e, nil
}

// generatedEncoding is encodingFor without inputs. There is no depth to keep, and no description.
func generatedEncoding(name string, options OutputOptions) (outputEncoding, error) {
	format, err := options.outputFormat(name, nil)
	if err != nil {
		return outputEncoding{}, err
	}
	samples := format.Nearest(pixel.SamplesUint8)
	if samples.Floating() || format.Raw {
		samples = pixel.SamplesFloat
	}
	samples = cmp.Or(options.Depth, samples)
	plain := resultFormat{format: deliveryFormat(samples), space: colorspace.Space{}.Resolved(samples.Floating())}
	return outputEncoding{resultFormat: plain, sourceInfo: pixel.SourceInfo{Samples: samples}}, nil
}

// measuredEncoding is encodingFor for measurements, which are written as they are, in floats if the format has any.
func measuredEncoding(name string, options OutputOptions) (outputEncoding, error) {
	format, err := imagefile.Describe(name)
	if err != nil {
		return outputEncoding{}, err
	}
	samples := cmp.Or(options.Depth, format.Nearest(pixel.SamplesFloat))
	e := outputEncoding{resultFormat: resultFormat{format: deliveryFormat(samples)}, sourceInfo: pixel.SourceInfo{Samples: samples, Data: true}}
	if !samples.Floating() {
		e.note = fmt.Sprintf("%s gets integers, so the measurements are rounded, and clipped to the range from 0 to 1; an .npy, .exr or .tif output without --depth keeps them", format.Name)
	}
	return e, nil
}

// deliveryFormat has halves delivered as floats, so that the encoder can see a value that a half would not hold.
func deliveryFormat(samples pixel.SampleType) pixel.Format {
	if samples == pixel.SamplesHalf {
		return pixel.RGBA32F
	}
	return samples.Format()
}

// outputSpace is the description that an output is tagged with.
func (w *Workspace) outputSpace(name string, in Input, tags colorspace.TagKinds, samples pixel.SampleType, options OutputOptions) colorspace.Space {
	own := in.picture.SourceInfo.Space
	stored := in.picture.Samples()
	fromClip := in.clip() != nil
	toVideo := video.Named(name)
	switch {
	case toVideo && !fromClip && !own.HighRange(): // Few players heed unusual tags, so pictures become sRGB.
		tags = 0
	case !toVideo && fromClip && own.HighRange() && options.Depth != pixel.SamplesUint16: // Few viewers show a still in PQ or HLG.
		tags = 0
	}
	output := colorspace.OutputCapabilities{Tags: tags, Floats: samples.Floating(), Coarse: samples.Bytes() < stored.Bytes()}
	if w.transfer == plan.LinearTransfer && !own.Writable() {
		own = colorspace.Space{Primaries: own.Primaries, Transfer: colorspace.SRGB}
	}
	chosen := output.Choose(own, stored.Floating())
	if in.colorless() && chosen != own { // Data is not converted, so no other description would be true of it.
		return colorspace.Space{}
	}
	return chosen
}

// depth is the type of samples, of the lead input's kind, that keeps the bits of all inputs that are colours.
func (w *Workspace) depth(lead Input) pixel.SampleType {
	samples := lead.picture.Samples()
	others := colored(w.Inputs)
	if len(others) == 0 {
		others = w.Inputs
	}
	deeper := slices.ContainsFunc(others, func(in Input) bool {
		return in.picture.Samples() != samples && in.picture.Samples() != pixel.SamplesUint8
	})
	switch {
	case deeper && samples == pixel.SamplesUint8:
		return pixel.SamplesUint16
	case deeper && samples == pixel.SamplesHalf:
		return pixel.SamplesFloat
	}
	return samples
}

// check refuses options that a file of that name cannot follow.
func (o OutputOptions) check(name string) error {
	format, err := o.outputFormat(name, nil)
	if err != nil {
		return fmt.Errorf("%w, or for a video in %s", err, video.Endings)
	}
	if o.Depth != 0 && !slices.Contains(format.Samples, o.Depth) {
		return fmt.Errorf("%s cannot hold --depth %v", name, o.Depth)
	}
	if video.Named(name) {
		return video.CheckCodec(name, o.Codec, o.Quality)
	}
	return nil
}

func (o OutputOptions) pictureWriter() imagefile.Writer {
	return imagefile.Writer{Quality: o.Quality, Metadata: o.Metadata, ExactDepth: o.Depth != 0}
}

// sourceInfoAt is what a picture file of that size inherits.
func (e outputEncoding) sourceInfoAt(size pixel.Size) pixel.SourceInfo {
	sourceInfo := e.sourceInfo
	if e.source != nil {
		sourceInfo.Aspect = e.source.PixelAspect(size, e.scaled)
	} else if e.scaled && sourceInfo.Aspect != 1 { // A picture of square pixels keeps them, since few viewers heed an aspect.
		sourceInfo.Aspect *= float64(e.sourceSize.W*size.H) / float64(e.sourceSize.H*size.W)
	}
	return sourceInfo
}

// savePicture writes a result that the device has delivered for this encoding, and may change its pixels. The notes are for the user.
func (e outputEncoding) savePicture(name string, picture *pixel.Image, options OutputOptions) (notes []string, err error) {
	format, err := imagefile.Describe(name)
	if err != nil {
		return nil, err
	}
	picture.SourceInfo = e.sourceInfoAt(picture.Size)
	notes = append(notes, e.noteOnMask(picture))
	if !format.Alpha && e.showsThroughAlpha(picture, options) {
		notes = append(notes, flatten(picture, format.Name, !e.sourceInfo.Samples.Floating()))
		picture.MakeOpaque()
	}
	written, err := options.pictureWriter().Write(name, picture)
	if options.Metadata == metadata.All {
		notes = append(notes, e.noteOnTracks(format.Name, options))
	}
	return slices.DeleteFunc(append(notes, written...), isEmpty), err
}

func isEmpty(note string) bool { return note == "" }

// noteOnTracks names what a picture format leaves out of the video that it is made from. It is empty if there is nothing.
func (e outputEncoding) noteOnTracks(format string, options OutputOptions) string {
	if e.source == nil {
		return ""
	}
	parts := e.source.BesideThePicture(options.Metadata)
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("%s holds only the frames of %s; left out: %s; an .mkv output keeps them", format, e.source.Path, strings.Join(parts, ", "))
}

// following gives a later frame's encoding the depth and the colour description of this one, for a file that has one of each.
func (e outputEncoding) following(later outputEncoding) outputEncoding {
	if e.space.Writable() {
		later.resultFormat = e.resultFormat
		later.sourceInfo.Space = e.sourceInfo.Space
		later.sourceInfo.Samples = e.sourceInfo.Samples
	}
	return later
}
