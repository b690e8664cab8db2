package encode

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// Options are the user's choices for the files that are written. The zero value keeps what the inputs had.
type Options struct {
	Depth    pixel.SampleType
	Alpha    video.AlphaMode // It applies to pictures too.
	Codec    string
	Quality  int // From 1 to 100, or zero for the format's default.
	Metadata metadata.Policy
}

// Check refuses a name of no known format, and options that the format cannot follow.
func (o Options) Check(name string) error {
	format, err := o.fileFormat(name, nil)
	if err != nil {
		return fmt.Errorf("%w, or for a video in %s", err, video.Extensions)
	}
	if o.Depth != 0 && !slices.Contains(format.Samples, o.Depth) {
		return fmt.Errorf("%s cannot hold --depth %v", name, o.Depth)
	}
	if video.HasExtension(name) {
		return video.CheckCodec(name, o.Codec, o.Quality)
	}
	return nil
}

// PictureWriter returns a writer of picture files that follows the options.
func (o Options) PictureWriter() imagefile.Writer {
	return imagefile.Writer{Quality: o.Quality, Metadata: o.Metadata, ExactDepth: o.Depth != 0}
}

// fileFormat describes what a picture or a video of that name can hold. source is the video that the result comes from,
// and may be nil.
func (o Options) fileFormat(name string, source *video.Clip) (imagefile.Format, error) {
	if !video.HasExtension(name) {
		return imagefile.OutputFormat(name)
	}
	return imagefile.Format{Tags: video.SupportedTags(name, source, o.Codec), Samples: []pixel.SampleType{pixel.SamplesUint8, pixel.SamplesUint16}}, nil
}

// samplesFor returns the --depth, or else the format's sample type that is nearest to the wanted one.
func (o Options) samplesFor(format imagefile.Format, wanted pixel.SampleType) pixel.SampleType {
	return cmp.Or(o.Depth, format.NearestSamples(wanted))
}
