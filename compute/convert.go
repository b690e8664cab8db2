package compute

import (
	"cmp"
	"encoding/binary"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/kernels"
)

// Converter is the program of one conversion.
func Converter(c plan.Conversion) *source.Source {
	return source.FromText("the converter", kernels.Converter+c.Text())
}

// Convert ends a picture's way to a file as a plan does, with the device's own rounding. It opens a context for that alone.
func Convert(device cl.Device, picture *pixel.Image, format pixel.Format, transfer plan.Transfer) (*pixel.Image, error) {
	c, err := NewContext(device, cl.GLContext{}, false)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	conversion := plan.Conversion{From: "image", To: "image", Transfer: transfer}
	program, err := c.Build(Converter(conversion))
	if err != nil {
		return nil, err
	}
	defer program.Close()
	kernel, err := program.CL.NewKernel(conversion.Kernel())
	if err != nil {
		return nil, err
	}
	defer kernel.Close()
	size, out := picture.Size, pixel.NewImage(picture.Size, format)
	var images [2]cl.Mem
	for i, m := range []*pixel.Image{picture, out} {
		if images[i], err = c.CL.NewImage(size, m.Format, cl.ReadWrite); err != nil {
			return nil, err
		}
		defer images[i].Close()
	}
	err = cmp.Or(kernel.SetMem(0, images[0]), kernel.SetMem(1, images[1]))
	for i, n := range []int{size.W, size.H, size.W, size.H, 0, 0, 4, 4, 1, 1} {
		err = cmp.Or(err, kernel.SetBytes(len(images)+i, binary.NativeEndian.AppendUint32(nil, uint32(n))))
	}
	return out, cmp.Or(err, c.Queue.WriteImage(images[0], size, picture.Pix), c.Queue.Launch(kernel, 2, [2]int{size.W, size.H}, [2]int{}, nil),
		c.Queue.ReadImage(images[1], size, out.Pix), c.Queue.Finish())
}
