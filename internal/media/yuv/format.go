// Package yuv converts frames between planar YUV and interleaved RGBA, on the CPU. A Format describes the planes, and a
// Frame holds them and converts them, resampling their chroma with a ChromaFilter. The loops are in C.
//
// The conversion is not left to ffmpeg, which clamps to the RGB cube, is off by a few code values above 8 bits, and
// places chroma differently from one version to the next. zimg is slower once its planes are interleaved, and has no
// filter like ExactDownsampling.
package yuv

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
)

// Subsampling says how much chroma a YUV frame has. A greater value means more chroma.
type Subsampling int

// The kinds of subsampling that can be converted.
const (
	Chroma420 Subsampling = 420
	Chroma422 Subsampling = 422
	Chroma444 Subsampling = 444
)

// Shifts returns 1 for each axis along which chroma is halved, and 0 for an axis along which it is not.
func (s Subsampling) Shifts() (x, y int) {
	switch s {
	case Chroma420:
		return 1, 1
	case Chroma422:
		return 1, 0
	}
	return 0, 0
}

// Divides reports whether a picture of the given size consists of whole chroma samples only.
func (s Subsampling) Divides(size pixel.Size) bool {
	x, y := s.Shifts()
	return size.W&x == 0 && size.H&y == 0
}

// Layout says how a video stream stores its pixels.
type Layout struct {
	YUV    bool // false for RGB, and also for grey and palettes, which have no matrix either
	Alpha  bool
	Depth  int // 8, 10, 12 or 16
	Chroma Subsampling
}

// PlanarName returns ffmpeg's name for the planar YUV format with this layout.
func (l Layout) PlanarName() string {
	name := "yuv"
	if l.Alpha {
		name = "yuva"
	}
	name += fmt.Sprintf("%dp", l.Chroma)
	if l.Depth > 8 {
		name += fmt.Sprintf("%dle", l.Depth)
	}
	return name
}

// FourCC returns ffmpeg's code for raw frames of the planar YUV format.
func (l Layout) FourCC() string {
	shiftX, shiftY := l.Chroma.Shifts()
	shifts := byte(10*shiftX + shiftY)
	switch {
	case l.Alpha:
		return string([]byte{'Y', '4', shifts, byte(l.Depth)})
	case l.Depth > 8:
		return string([]byte{'Y', '3', shifts, byte(l.Depth)})
	}
	return map[Subsampling]string{Chroma420: "I420", Chroma422: "Y42B", Chroma444: "444P"}[l.Chroma]
}

func (l Layout) chromaSize(size pixel.Size) pixel.Size {
	x, y := l.Chroma.Shifts()
	return pixel.Size{W: (size.W + x) >> x, H: (size.H + y) >> y}
}

// FrameBytes returns the size of a frame in the planar YUV format.
func (l Layout) FrameBytes(size pixel.Size) int {
	samples := size.Pixels() + 2*l.chromaSize(size).Pixels()
	if l.Alpha {
		samples += size.Pixels()
	}
	if l.Depth > 8 {
		return 2 * samples
	}
	return samples
}

// Matrix holds the coefficients that turn RGB into YUV.
type Matrix struct {
	Name   string  // as ffmpeg's scale filter spells it
	KR, KB float64 // the weights of red and blue in luma
}

// The matrices of standard, high and ultra-high definition.
var (
	BT601  = Matrix{"bt601", 0.299, 0.114}
	BT709  = Matrix{"bt709", 0.2126, 0.0722}
	BT2020 = Matrix{"bt2020", 0.2627, 0.0593}
)

// Siting is the offset of a chroma sample from the first of the pixels that it covers, in pixels.
type Siting struct{ X, Y float64 }

// Format holds everything that is needed to convert between planar YUV and RGB.
type Format struct {
	Size       pixel.Size
	Layout     Layout
	Matrix     Matrix
	FullRange  bool
	Siting     Siting
	Interlaced bool
}
