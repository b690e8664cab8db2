// Package encode decides how a result is stored in an output file, and writes pictures accordingly. It is the one place that
// chooses an output's depth and colour space. The window, render and bench all ask it.
//
// [For] takes the user's [Options] and the input that a result comes from, and returns an [Encoding]. The engine delivers the
// result in that encoding's format, and [Encoding.SavePicture] writes it.
package encode

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// Encoding is how one result goes into one output.
type Encoding struct {
	workspace.ResultFormat                  // The form in which the engine delivers the result.
	SourceInfo             pixel.SourceInfo // The samples, colour space and metadata that the encoder stores.
	Scaled                 bool             // A node scales the input to the result's size.
	Note                   string           // A note for the user. It may be empty.

	// inputHasAlpha is false if no input has alpha. Any alpha in the result has then been made by a kernel.
	inputHasAlpha bool
	inputClip     *video.Clip // The video that the result comes from, if it comes from one.
	inputSize     pixel.Size
	maskNote      string
}

// For returns the encoding of the named output. Unless the options say otherwise, the output keeps the depth and the colours
// of the input that the result comes from.
func For(w *workspace.Workspace, name string, from workspace.ResultSource, options Options) (Encoding, error) {
	if from.Measured && !video.HasExtension(name) {
		return forMeasurements(name, options)
	}
	if len(w.Inputs) == 0 {
		return forGenerated(name, from, options)
	}

	in := w.Inputs[from.Input]
	format, err := options.fileFormat(name, in.Clip())
	if err != nil {
		return Encoding{}, err
	}
	e := Encoding{
		SourceInfo:    in.Picture.SourceInfo,
		Scaled:        slices.ContainsFunc(w.Nodes, (*workspace.Node).Scales),
		inputHasAlpha: slices.ContainsFunc(w.Inputs, func(in workspace.Input) bool { return in.Translucent }),
		inputClip:     in.Clip(),
		inputSize:     in.Picture.Size,
		maskNote:      from.MaskNote,
	}
	e.SourceInfo.Data = !in.HasColors()
	e.chooseSamples(name, in, options.samplesFor(format, InputDepth(w, from)))

	if format.Raw {
		e.keepRawValues(in)
	} else {
		e.SourceInfo.Space = taggedSpace(w, name, in, format.Tags, e.SourceInfo.Samples, options)
		e.convertToTaggedSpace(name, in)
	}
	return e, nil
}

// forGenerated is For a workspace without inputs. There is no depth to keep, and no colour description.
func forGenerated(name string, from workspace.ResultSource, options Options) (Encoding, error) {
	format, err := options.fileFormat(name, nil)
	if err != nil {
		return Encoding{}, err
	}

	// A format that prefers floats, or that holds raw values or a volume, gets full floats. Any other format gets bytes.
	samples := format.NearestSamples(pixel.SamplesUint8)
	if samples.Floating() || format.Raw || format.Volumes && from.Volume {
		samples = pixel.SamplesFloat
	}
	samples = cmp.Or(options.Depth, samples)

	e := Encoding{SourceInfo: pixel.SourceInfo{Samples: samples, Grey: from.Volume}, maskNote: from.MaskNote}
	e.Format = deliveryFormat(samples)
	e.Space = colorspace.Space{}.Resolved(samples.Floating())
	return e, nil
}

// forMeasurements is For a result of measurements. They are written as they are, in floats if the format has floats.
func forMeasurements(name string, options Options) (Encoding, error) {
	format, err := imagefile.OutputFormat(name)
	if err != nil {
		return Encoding{}, err
	}

	samples := options.samplesFor(format, pixel.SamplesFloat)
	e := Encoding{SourceInfo: pixel.SourceInfo{Samples: samples, Data: true}}
	e.Format = deliveryFormat(samples)
	if !samples.Floating() {
		const advice = "an .npy, .exr or .tif output without --depth keeps them"
		e.Note = fmt.Sprintf("%s gets integers, so the measurements are rounded, and clipped to the range from 0 to 1; %s", format.Name, advice)
	}
	return e, nil
}

// InputDepth returns the sample type that loses no bits of any input whose values are colours. It is of the same kind,
// integers or floats, as the input that the result comes from. The workspace must have an input.
func InputDepth(w *workspace.Workspace, from workspace.ResultSource) pixel.SampleType {
	samples := w.Inputs[from.Input].Picture.Samples()
	others := w.ColorInputs()
	if len(others) == 0 {
		others = w.Inputs
	}
	anyDeeper := slices.ContainsFunc(others, func(in workspace.Input) bool {
		return in.Picture.Samples() != samples && in.Picture.Samples() != pixel.SamplesUint8
	})

	switch {
	case anyDeeper && samples == pixel.SamplesUint8:
		return pixel.SamplesUint16
	case anyDeeper && samples == pixel.SamplesHalf:
		return pixel.SamplesFloat
	}
	return samples
}

// deliveryFormat returns the format in which the engine delivers samples of a type. Halves are delivered as floats, so that
// the encoder can notice a value that a half would not hold.
func deliveryFormat(samples pixel.SampleType) pixel.Format {
	if samples == pixel.SamplesHalf {
		return pixel.RGBA32F
	}
	return samples.Format()
}

func (e *Encoding) chooseSamples(name string, in workspace.Input, samples pixel.SampleType) {
	e.SourceInfo.Samples = samples
	e.Format = deliveryFormat(samples)

	if video.HasExtension(name) {
		e.SourceInfo.Whole = false
		if in.Clip() != nil && in.Picture.Format.Floating() { // Values outside 0..1 must reach the video's encoder.
			e.Format = pixel.RGBA32F
		}
	} else if e.SourceInfo.Whole { // The values are whole numbers, which the encoder turns into integers itself.
		e.Format = pixel.RGBA32F
	}
}

// keepRawValues is for a format that has no colour description. The values stay as they are, except that integers get the
// input's transfer function back, because integers hold linear light badly.
func (e *Encoding) keepRawValues(in workspace.Input) {
	e.SourceInfo.Space = colorspace.Space{}
	if !e.SourceInfo.Samples.Floating() && in.Space().Writable() {
		e.Space = in.Space()
	}
}

// convertToTaggedSpace has the engine deliver the values that the output's colour description stands for.
func (e *Encoding) convertToTaggedSpace(name string, in workspace.Input) {
	e.Space = e.SourceInfo.Space.Resolved(e.SourceInfo.Samples.Floating())

	// An untagged video of standard definition keeps its primaries.
	videoToVideo := video.HasExtension(name) && in.Clip() != nil
	if videoToVideo && !e.SourceInfo.Space.Tagged() && in.Space().Primaries.StandardDefinition() {
		e.Space.Primaries = in.Space().Primaries
	}
	if colorspace.NewConversion(in.Space(), e.Space).ToneMaps() {
		e.Note = "the high dynamic range is tone mapped to sRGB; an .exr keeps it, and so does a .png, .mp4, .mov or .mkv with --depth 16"
	}
}

// taggedSpace returns the colour description that an output is tagged with. tags are the kinds that the format can hold.
func taggedSpace(w *workspace.Workspace, name string, in workspace.Input, tags colorspace.TagKinds, samples pixel.SampleType, options Options) colorspace.Space {
	own := in.Picture.SourceInfo.Space
	stored := in.Picture.Samples()
	fromVideo := in.Clip() != nil
	toVideo := video.HasExtension(name)
	switch {
	case toVideo && !fromVideo && !own.IsHDR(): // Few players follow unusual tags, so pictures become sRGB.
		tags = 0
	case !toVideo && fromVideo && own.IsHDR() && options.Depth != pixel.SamplesUint16: // Few viewers show a still in PQ or HLG.
		tags = 0
	}
	if w.Settings().Transfer == plan.LinearTransfer && !own.Writable() {
		own = colorspace.Space{Primaries: own.Primaries, Transfer: colorspace.SRGB}
	}

	output := colorspace.OutputCapabilities{Tags: tags, Floats: samples.Floating(), FewerBits: samples.Bytes() < stored.Bytes()}
	chosen := output.Choose(own, stored.Floating())
	if !in.HasColors() && chosen != own { // Data is not converted, so no other description would be true of it.
		return colorspace.Space{}
	}
	return chosen
}

// ApplyTo returns a later frame's encoding with this one's depth and colour description. It is for a file that stores all of
// its frames alike.
func (e Encoding) ApplyTo(later Encoding) Encoding {
	if e.Space.Writable() {
		later.ResultFormat = e.ResultFormat
		later.SourceInfo.Space = e.SourceInfo.Space
		later.SourceInfo.Samples = e.SourceInfo.Samples
	}
	return later
}
