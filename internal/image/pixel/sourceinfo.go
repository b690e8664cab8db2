package pixel

import (
	"example.com/kernelscope/internal/image/colorspace"
)

// SourceInfo is what a picture's file said about it apart from the pixels. A pipeline's result inherits the SourceInfo of
// the input that it derives from.
type SourceInfo struct {
	Space   colorspace.Space
	Samples SampleType      // how the file stored a channel; zero if that follows from the picture's Format
	Whole   bool            // integer samples are held as their own numbers, and not as fractions of the largest integer
	Grey    bool            // the file had one colour channel
	Data    bool            // the values are not colours
	Aspect  float64         // a pixel's width over its height, or zero if the file does not say
	Extras  PassThroughData `json:"-"` // nil if the file held nothing more; it is not sent to other processes
}

// PassThroughData is everything else in a picture's file that an encoder can carry over: metadata, other layers, and samples that
// floats cannot hold. Only package imagefile looks inside it.
type PassThroughData interface {
	// Bytes returns the memory that the extras take.
	Bytes() int
}
