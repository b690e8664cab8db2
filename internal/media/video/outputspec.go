package video

import (
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// OutputSpec describes a video to write.
type OutputSpec struct {
	Size pixel.Size
	// Format is RGBA8, RGBA16, RGBA16F or RGBA32F. Floats hold encoded values too, not linear light.
	// Values outside 0..1 survive as far as the YUV code values can hold them.
	Format pixel.Format
	// Space is the colour space of the frames, and the file is tagged with it. If SupportedTags says that the file cannot
	// carry it, convert the frames to sRGB first.
	Space colorspace.Space
	// Samples is SamplesUint8 for 8 bits, or SamplesUint16 for more. More means the source's depth if that is above
	// 8 bits, or else the most that the codec holds. Zero leaves the choice to Source and Format.
	Samples pixel.SampleType
	Alpha   AlphaMode
	Scaled  bool    // the frames show the source's whole picture at any size, and so keep its display aspect ratio
	Aspect  float64 // a pixel's width over its height, if there is no Source; zero stands for 1

	Source       *Clip   // nil for generated frames
	First, Count int     // the range of the source's frames; a Count of 0 means the rest, or any number if there is no Source
	FPS          float64 // for generated and retimed frames
	Retime       bool    // the user chose FPS, so the rate is constant and the audio is left out
	// Durations has the duration of each frame that is written, so its first entry belongs to frame First.
	// It is for frames from an animated picture, and is nil otherwise. Retime overrides it.
	Durations []time.Duration
	// Plays is how many times a GIF plays, with 0 for ever. Leave it at 0 unless the frames come from an animation
	// that has a loop count.
	Plays int

	Codec    string // one of Codecs, or "" to choose by the source and the container
	Quality  int    // 1 to 100, or 0 for the codec's default
	Metadata metadata.Policy
}

// AlphaMode says whether a video should have alpha, if its container can hold alpha.
type AlphaMode uint8

// The alpha modes.
const (
	AlphaAuto AlphaMode = iota // the video has alpha if its source has
	AlphaKeep
	AlphaDrop
)

// frameFormats lists the formats of the pictures that are read and written.
var frameFormats = []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F}

func (s OutputSpec) check() error {
	if err := s.Size.Check(); err != nil {
		return err
	}
	switch {
	case !slices.Contains(frameFormats, s.Format):
		return fmt.Errorf("video frames are rgba8, rgba16, rgba16f or rgba32f, not %v", s.Format)
	case s.Durations != nil && (len(s.Durations) != s.Count || s.Count == 0 || s.Source != nil):
		return fmt.Errorf("%d durations do not describe %d frames of an animated picture", len(s.Durations), s.Count)
	case s.Source != nil && (s.First < 0 || s.Count < 1 || s.Count > s.Source.Frames-s.First):
		return fmt.Errorf("%s has frames 0 to %d, not %d to %d",
			s.Source.Path, s.Source.Frames-1, s.First, s.First+s.Count-1)
	}
	return nil
}
