package video

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
)

// Subsampling says how much chroma a YUV frame has. A greater value means more chroma.
type subsampling int

// The kinds of subsampling that can be converted.
const (
	chroma420 subsampling = 420
	chroma422 subsampling = 422
	chroma444 subsampling = 444
)

// Shifts returns 1 for each axis along which chroma is halved, and 0 for an axis along which it is not.
func (s subsampling) shifts() (x, y int) {
	switch s {
	case chroma420:
		return 1, 1
	case chroma422:
		return 1, 0
	}
	return 0, 0
}

// Divides reports whether a picture of the given size consists of whole chroma samples only.
func (s subsampling) divides(size pixel.Size) bool {
	x, y := s.shifts()
	return size.W&x == 0 && size.H&y == 0
}

// Layout says how a video stream stores its pixels.
type pixelLayout struct {
	yuv    bool // false for RGB, and also for grey and palettes, which have no matrix either
	alpha  bool
	depth  int // 8, 10, 12 or 16
	chroma subsampling
}

// PlanarName returns ffmpeg's name for the planar YUV format with this layout.
func (l pixelLayout) planar() string {
	name := "yuv"
	if l.alpha {
		name = "yuva"
	}
	name += fmt.Sprintf("%dp", l.chroma)
	if l.depth > 8 {
		name += fmt.Sprintf("%dle", l.depth)
	}
	return name
}

// FourCC returns ffmpeg's code for raw frames of the planar YUV format.
func (l pixelLayout) fourCC() string {
	shiftX, shiftY := l.chroma.shifts()
	shifts := byte(10*shiftX + shiftY)
	switch {
	case l.alpha:
		return string([]byte{'Y', '4', shifts, byte(l.depth)})
	case l.depth > 8:
		return string([]byte{'Y', '3', shifts, byte(l.depth)})
	}
	return map[subsampling]string{chroma420: "I420", chroma422: "Y42B", chroma444: "444P"}[l.chroma]
}

func (l pixelLayout) chromaSize(size pixel.Size) pixel.Size {
	x, y := l.chroma.shifts()
	return pixel.Size{W: (size.W + x) >> x, H: (size.H + y) >> y}
}

// FrameBytes returns the size of a frame in the planar YUV format.
func (l pixelLayout) frameBytes(size pixel.Size) int {
	samples := size.Pixels() + 2*l.chromaSize(size).Pixels()
	if l.alpha {
		samples += size.Pixels()
	}
	if l.depth > 8 {
		return 2 * samples
	}
	return samples
}

// Matrix holds the coefficients that turn RGB into YUV.
type matrix struct {
	name   string  // as ffmpeg's scale filter spells it
	kr, kb float64 // the weights of red and blue in luma
}

// The matrices of standard, high and ultra-high definition.
var (
	bt601  = matrix{"bt601", 0.299, 0.114}
	bt709  = matrix{"bt709", 0.2126, 0.0722}
	bt2020 = matrix{"bt2020", 0.2627, 0.0593}
)

// Siting is the offset of a chroma sample from the first of the pixels that it covers, in pixels.
type chromaSiting struct{ x, y float64 }

// Format holds everything that is needed to convert between planar YUV and RGB.
type yuvFormat struct {
	size       pixel.Size
	layout     pixelLayout
	matrix     matrix
	fullRange  bool
	siting     chromaSiting
	interlaced bool
}
