package encode

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// SavePicture writes a result that the engine has delivered for this encoding. It may change the picture's pixels.
// The notes tell the user what the file does not hold.
func (e Encoding) SavePicture(name string, picture *pixel.Image, options Options) (notes []string, err error) {
	return e.save(name, picture, options, func(w imagefile.Writer) ([]string, error) { return w.Write(name, picture) })
}

// SaveSlices is like SavePicture, but writes each slice of a volume to a file of its own.
func (e Encoding) SaveSlices(nameOf func(z int) string, volume *pixel.Image, options Options) (notes []string, err error) {
	return e.save(nameOf(0), volume, options, func(w imagefile.Writer) ([]string, error) { return w.WriteSlices(nameOf, volume) })
}

// save fits a picture to the format of the named file, and then calls write.
func (e Encoding) save(name string, picture *pixel.Image, options Options, write func(imagefile.Writer) ([]string, error)) (notes []string, err error) {
	format, err := imagefile.OutputFormat(name)
	if err != nil {
		return nil, err
	}
	picture.SourceInfo = e.SourceInfoFor(picture.Size)
	notes = append(notes, e.MaskNote(picture))

	if !format.Alpha && e.NeedsBackground(picture, options) {
		background := White
		if e.SourceInfo.Samples.Floating() {
			background = Black
		}
		notes = append(notes, Flatten(picture, format.Name, background))
		picture.MakeOpaque()
	}

	writerNotes, err := write(options.PictureWriter())
	if options.Metadata == metadata.All {
		notes = append(notes, e.LostTracksNote(format.Name, options))
	}
	notes = append(notes, writerNotes...)
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" }), err
}

// SourceInfoFor returns what a file of that size inherits from the input, with the pixel aspect that the size calls for.
func (e Encoding) SourceInfoFor(size pixel.Size) pixel.SourceInfo {
	info := e.SourceInfo
	switch {
	case e.inputClip != nil:
		info.Aspect = e.inputClip.PixelAspect(size, e.Scaled)
	case e.Scaled && info.Aspect != 1: // A picture with square pixels keeps them, since few viewers follow an aspect.
		info.Aspect *= float64(e.inputSize.W*size.H) / float64(e.inputSize.H*size.W)
	}
	return info
}

// LostTracksNote names what a picture format leaves out of the input video, such as its sound. It is empty if nothing is lost.
func (e Encoding) LostTracksNote(format string, options Options) string {
	if e.inputClip == nil {
		return ""
	}
	lost := e.inputClip.NonVideoParts(options.Metadata)
	if lost == nil {
		return ""
	}
	return fmt.Sprintf("%s holds only the frames of %s; left out: %s; an .mkv output keeps them", format, e.inputClip.Path, strings.Join(lost, ", "))
}
