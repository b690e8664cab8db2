// Package video reads and writes video files through ffmpeg, frame for frame.
// It converts between YUV and RGB, and never changes primaries or transfer curves.
package video

import (
	"math/big"
	"time"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// Clip is a video file. Goroutines may share it.
type Clip struct {
	Path   string
	Size   pixel.Size   // upright
	Format pixel.Format // RGBA8, or RGBA16 past 8 bits; RGBA32F after Unclamped
	Frames int
	FPS    float64 // the mean, if the rate varies
	Plays  int     // how often a GIF plays, with 0 for ever; 1 for other clips

	demuxer        string
	picture        stream
	decoderOptions []string
	master         sourceCodec
	layout         pixelLayout
	grey           bool
	shiftX, shiftY int // the stored chroma's subsampling, of which layout has the nearest that is written
	colour         colourTags
	hdr            staticHDR
	fields         fieldOrder // as stored
	aspect         *big.Rat   // of an upright pixel; nil if unknown
	turn           turn
	time           timeline

	sounds   []audioStream
	others   []stream // neither the picture nor sound
	chapters []chapter
	tags     tagSet
	extras   []string     // what the picture's stream has that no output carries
	notes    *remark.List // shared with its unclamped copy and their readers
}

// SourceInfo describes the clip's frames. Their values are encoded by its Space even if they are floats, and count as sRGB if it is untagged.
func (c *Clip) SourceInfo() pixel.SourceInfo {
	sourceInfo := pixel.SourceInfo{Space: c.colour.space(), Samples: pixel.SamplesUint8, Grey: c.grey}
	if sourceInfo.Space.Transfer == colorspace.PQ {
		sourceInfo.Space.Peak = c.hdr.peak()
	}
	if c.layout.depth > 8 {
		sourceInfo.Samples = pixel.SamplesUint16
	}
	return sourceInfo
}

// Unclamped returns a copy whose frames are floats that keep the values outside 0..1: super-white, sub-black, and colours outside the RGB cube.
// It returns the clip itself if that cannot have any.
func (c *Clip) Unclamped() *Clip {
	if !c.layout.yuv && !c.limitedGrey() {
		return c
	}
	unclamped := *c
	unclamped.Format = pixel.RGBA32F
	return &unclamped
}

// Duration is how long a frame is shown.
func (c *Clip) Duration(frame int) time.Duration {
	length := minus(c.time.exact(frame+1), c.time.exact(frame))
	return time.Duration(ticks(length, nanosecond))
}

// HasAlpha reports whether the clip's frames can be other than opaque.
func (c *Clip) HasAlpha() bool { return c.layout.alpha }

// Loops reports whether the clip's format has a loop count, so that Plays is the file's own choice.
func (c *Clip) Loops() bool { return c.demuxer == "gif" }

// Notes lists what a user must hear about reading the clip, whatever the output is. Each note names the file.
// A change of size in mid-stream is found only when a Reader comes to it, so ask after the frames have been read.
func (c *Clip) Notes() []string { return c.notes.All() }

// note adds to Notes. The text follows the file's name.
func (c *Clip) note(text string) { c.notes.Add(c.Path + " " + text) }
