package video

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
)

// subsampling is how much chroma a YUV frame has. A greater value has more.
type subsampling int

const (
	chroma420 subsampling = 420
	chroma422 subsampling = 422
	chroma444 subsampling = 444
)

// shifts gives 1 for each axis along which chroma is halved.
func (s subsampling) shifts() (x, y int) {
	switch s {
	case chroma420:
		return 1, 1
	case chroma422:
		return 1, 0
	}
	return 0, 0
}

// divides reports whether a picture of that size has whole chroma samples only.
func (s subsampling) divides(size pixel.Size) bool {
	x, y := s.shifts()
	return size.W&x == 0 && size.H&y == 0
}

// pixelLayout is how a stream stores pixels. Grey and palettes count as RGB, for they have no matrix.
type pixelLayout struct {
	yuv    bool
	alpha  bool
	depth  int // 8, 10, 12 or 16
	chroma subsampling
}

// planar names the YUV pixel format.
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

// fourCC is ffmpeg's code for raw frames of the planar format.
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

// frameBytes is the size of a frame in the planar format.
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

// roundDepth is the next depth that YUV formats with and without alpha exist for.
func roundDepth(bits int) int {
	for _, depth := range []int{8, 10, 12} {
		if bits <= depth {
			return depth
		}
	}
	return 16
}
