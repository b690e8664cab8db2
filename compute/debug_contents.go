package compute

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// contents returns what a memory argument holds after the real launch.
func (d *Debugger) contents(s *snapshot, index int) (*kerneldebug.PixelValues, error) {
	if index < 0 || index >= len(s.step.Args) || s.step.Args[index].Source != plan.FromResource {
		return nil, fmt.Errorf("argument %d of %s is neither a buffer nor an image", index+1, s.step.Kernel)
	}
	arg := &s.step.Args[index]
	memory := s.before[arg.Index]
	switch {
	case memory.layout.Size.IsVolume():
		return nil, fmt.Errorf("%s has three dimensions, and only pictures and buffers can be shown", arg.Name)
	case arg.Written() && !s.ended:
		return nil, fmt.Errorf("%s has no contents, because the launch of %s has not ended", arg.Name, s.step.Kernel)
	case arg.Written():
		memory = s.after[arg.Index]
	}

	layout := memory.layout
	data := make([]byte, layout.UsedBytes())
	if err := d.context.Read(memory, 0, data); err != nil {
		return nil, err
	}
	if layout.Format == (pixel.Format{}) {
		return s.bufferValues(index, layout, data), nil
	}

	values := &kerneldebug.PixelValues{Size: layout.Size, Format: layout.Format, Scalar: kerneldebug.ScalarOf(layout.Format), Components: layout.Format.Channels}
	values.Data = data[len(data)-layout.Size.Pixels()*layout.Stride():] // An emulated image starts with its size.
	switch {
	case layout.Storage == plan.Image && memory.mem.Describe().Format != ImageFormat(layout.Format): // The driver holds GL's RGBA8 as BGRA.
		for colour := range slices.Chunk(values.Data, layout.Stride()) {
			colour[0], colour[2] = colour[2], colour[0]
		}
	case layout.Triples:
		dropFourthComponents(values)
		values.Format.Channels = values.Components
	}
	return values, nil
}

// bufferValues describes a buffer that holds no picture by the type of its parameter.
func (s *snapshot) bufferValues(index int, layout plan.Layout, data []byte) *kerneldebug.PixelValues {
	arg := &s.step.Args[index]
	values := &kerneldebug.PixelValues{Size: layout.Size, Scalar: "uchar", Data: data[:cmp.Or(arg.ListBytes, len(data))]}
	elementBytes := max(s.kernel.Params[index].Bytes, 1)
	if arg.Type.Numeric() {
		values.Scalar = arg.Type.Base
		elementBytes = arg.Type.Bytes()
	}

	if isPlainBytes := layout.Element == 1; isPlainBytes {
		values.Size = pixel.Size{W: len(values.Data) / elementBytes, H: 1}
		values.Data = values.Data[:values.Size.W*elementBytes]
	} else {
		elementBytes = layout.Element
	}
	if arg.PerPixel && values.Size.Pixels() == s.step.Domain.Pixels() {
		values.Size = s.step.Domain
	}
	values.Components = elementBytes / values.ScalarBytes()
	if arg.Type.Width == 3 && values.Components == 4 {
		dropFourthComponents(values)
	}
	return values
}

// dropFourthComponents removes the padding of vectors of three.
func dropFourthComponents(values *kerneldebug.PixelValues) {
	bytes := values.ScalarBytes()
	packed := values.Data[:0]
	for vector := range slices.Chunk(values.Data, 4*bytes) {
		packed = append(packed, vector[:3*bytes]...)
	}
	values.Data = packed
	values.Components = 3
}
