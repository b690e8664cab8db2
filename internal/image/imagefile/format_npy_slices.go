package imagefile

import (
	"fmt"
	"io"

	"example.com/kernelscope/internal/image/pixel"
)

// An array with an axis before its rows holds frames, or the slices of a volume.

const (
	maxNPYSlices = 1 << 24
	// maxNPYHeaderBytes is more than the header of any array of numbers takes.
	maxNPYHeaderBytes = 1 << 17
)

func (f *npyFile) frameInfo() FrameInfo {
	return FrameInfo{Frames: max(f.slices, 1), HasDepth: f.slices > 0}
}

func probeNPY(file *io.SectionReader) (FrameInfo, error) {
	head, err := io.ReadAll(io.LimitReader(file, maxNPYHeaderBytes))
	if err != nil {
		return FrameInfo{}, err
	}
	f, err := parseNPY(head, false)
	if err != nil {
		return FrameInfo{}, err
	}
	return f.frameInfo(), nil
}

func openNPY(r Reader, data []byte) (FrameInfo, frameDecoder, error) {
	f, err := parseNPY(data, r.Volume)
	if err != nil {
		return FrameInfo{}, nil, err
	}
	if f.slices == 0 {
		return f.frameInfo(), func(int) (*pixel.Image, error) { return f.decode(r) }, nil
	}
	if len(f.body)/f.slices < f.sliceBytes() {
		return FrameInfo{}, nil, fmt.Errorf("%w: its header says %d slices of %v, which cannot fit in %d bytes", errTruncated, f.slices, f.size, len(f.body))
	}
	return f.frameInfo(), func(z int) (*pixel.Image, error) { return f.slice(z).decode(r) }, nil
}

func (f *npyFile) sliceBytes() int { return f.size.Pixels() * f.channels * f.samples.Bytes() }

// slice returns one slice as an array of its own, in the same order as the whole.
func (f *npyFile) slice(z int) *npyFile {
	slice := *f
	slice.slices = 0
	if !f.fortran {
		slice.body = f.body[z*f.sliceBytes():]
		return &slice
	}

	// The slice's number varies fastest, so its elements are spread over the whole array.
	element := f.samples.Bytes()
	if f.complex {
		element *= 2
	}
	slice.body = make([]byte, f.sliceBytes())
	for at := 0; at < len(slice.body); at += element {
		copy(slice.body[at:at+element], f.body[at*f.slices+z*element:])
	}
	return &slice
}
