// Package imagefile reads and writes picture files.
//
// A Reader opens a File, whose frames decode to a pixel.Image. A Writer saves one picture, or starts an AnimationWriter
// for several. A Format says what a kind of file can hold. Whatever a file held apart from its pixels (metadata, other
// layers, samples that floats cannot hold) travels with the picture as its extras, so that an output can keep it.
// Everything here is safe for concurrent use, except for the methods of one AnimationWriter.
//
// # Files
//
//	codecs.go         the table of formats, with one row for each
//	format_NAME*      one format: its decoder, its encoder, and any C shim for its library
//	read*.go          what all decoders share: Reader, the check of a header's cost, orientation, frame compositing
//	write*.go         what all encoders share: Writer, the decisions in an encodeJob, animations, layers that pass through
//	layers*.go        a file's channels, how they group into layers, and how a layer becomes the picture
//	pixels*.go        conversions of sample types, rows and alpha, and parallel loops over rows
//	extras.go         what travels with a picture from the decoder to the encoder
//	color.go          ICC profiles, primaries and CMYK
//	bytes.go, zlib.go byte order, plain output and compression
//
// # Adding a format
//
// Write format_NAME.go, and add a row to codecs. The decoder parses the header, checks the size and a decodeCost before
// it allocates, and then fills every byte of a picture from Reader.alloc. The encoder writes an encodeJob, whose picture is
// already in one of the row's sample types. format_pfm.go is a short example of both.
//
// # Terms
//
// A slot is one of a picture's red, green, blue and alpha, numbered 0 to 3. A band is a channel in a format that tells
// channels apart by position. Overscan is the samples that an OpenEXR file has outside the picture. A note is a sentence
// for the user about something that was ignored or left out.
package imagefile
