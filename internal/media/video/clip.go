package video

import (
	"math/big"
	"time"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
	"example.com/kernelscope/internal/sys/remark"
)

// Clip is a video file that Probe has examined. Goroutines may share it.
type Clip struct {
	Path   string
	Size   pixel.Size   // after any rotation has been applied
	Format pixel.Format // RGBA8, or RGBA16 for more than 8 bits; RGBA32F after Unclamped
	Frames int
	FPS    float64 // the mean rate, if the rate varies
	Plays  int     // how many times a GIF plays, with 0 for ever; 1 for other clips

	demuxer        string
	video          stream // the video stream that is decoded
	decoderOptions []string
	codec          sourceCodec
	layout         yuv.Layout
	grey           bool
	shiftX, shiftY int // log2 of the stored chroma subsampling; layout has the nearest kind that can be written
	colour         colourTags
	hdr            staticHDR
	fieldOrder     fieldOrder // as stored, before any rotation
	pixelAspect    *big.Rat   // the pixel aspect ratio after any rotation; nil if unknown
	rotation       rotation
	timeline       timeline

	audio        []audioStream
	otherStreams []stream // subtitles, attachments, cover art and data
	chapters     []chapter
	tags         tagSet
	lostSideData []string     // names the side data of the video stream that no output can carry
	notes        *remark.List // shared with the clip's unclamped copy, and with the readers of both
}

// SourceInfo describes the clip's frames. Their values are encoded in its Space even if they are floats. The values of
// an untagged clip count as sRGB.
func (c *Clip) SourceInfo() pixel.SourceInfo {
	sourceInfo := pixel.SourceInfo{Space: c.colour.space(), Samples: pixel.SamplesUint8, Grey: c.grey}
	if sourceInfo.Space.Transfer == colorspace.PQ {
		sourceInfo.Space.Peak = c.hdr.peak()
	}
	if c.layout.Depth > 8 {
		sourceInfo.Samples = pixel.SamplesUint16
	}
	return sourceInfo
}

// Unclamped returns a copy of the clip whose frames are floats that keep the values outside 0..1: super-white,
// sub-black, and colours outside the RGB cube. It returns the clip itself if the clip cannot have such values.
func (c *Clip) Unclamped() *Clip {
	if !c.layout.YUV && !c.isLimitedRangeGrey() {
		return c
	}
	unclamped := *c
	unclamped.Format = pixel.RGBA32F
	return &unclamped
}

// Duration returns how long a frame is shown.
func (c *Clip) Duration(frame int) time.Duration {
	length := minus(c.timeline.exactTime(frame+1), c.timeline.exactTime(frame))
	return time.Duration(ticks(length, nanosecond))
}

// HasAlpha reports whether the clip's frames can be other than opaque.
func (c *Clip) HasAlpha() bool { return c.layout.Alpha }

// HasLoopCount reports whether the clip's format stores a loop count, so that Plays comes from the file.
func (c *Clip) HasLoopCount() bool { return c.demuxer == "gif" }

// Notes returns what the user must be told about reading the clip, whatever the output is. Each note names the file.
// Call it after the frames have been read, since only a Reader can find a change of size in mid-stream.
func (c *Clip) Notes() []string { return c.notes.All() }

// addNote adds a note that consists of the file's name and then the text.
func (c *Clip) addNote(text string) { c.notes.Add(c.Path + " " + text) }
