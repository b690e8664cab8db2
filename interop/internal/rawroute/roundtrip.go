package rawroute

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop/internal/rawgl"
)

// coordinates has, for each image type, the kernel's expression for the position of a texel.
var coordinates = map[string]string{
	"image1d":        "x",
	"image1d_buffer": "x",
	"image1d_array":  "(int2)(x, y)",
	"image2d":        "(int2)(x, y)",
	"image2d_array":  "(int4)(x, y, z, 0)",
	"image3d":        "(int4)(x, y, z, 0)",
}

// copyKernels returns the sources of two kernels. The first copies the object into a buffer of texels, and the second
// copies such a buffer into the object.
func (o *SharedObject) copyKernels() (readKernel, writeKernel string) {
	t := o.Target
	f := o.Format
	texel := map[string]string{"f": "float4", "i": "int4", "ui": "uint4"}[f.Texel]
	image := t.Image
	at := coordinates[strings.TrimSuffix(t.Image, "_msaa")]
	read := fmt.Sprintf("read_image%s(object, %s)", f.Texel, at)
	value := "list[i]"
	extension := ""
	switch {
	case t.Multisample():
		read = fmt.Sprintf("read_image%s(object, %s, i %% %d)", f.Texel, at, rawgl.Samples)
		extension = rawgl.MultisampleExtension
	case f.Depth:
		image += "_depth"
		read = "(float4)(" + read + ", 0, 0, 1)"
		value = "list[i].x"
		extension = "cl_khr_depth_images"
	case t.Type == cl.MemImage3D && o.writable():
		extension = "cl_khr_3d_image_writes"
	}

	source := func(object, statement string) string {
		text := fmt.Sprintf(`kernel void run(%s object, global %s *list, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1) %% height;
    int z = get_global_id(1) / height;
    int i = get_global_id(1) * get_global_size(0) + x;
    %s;
}`, object, texel, statement)
		if extension != "" {
			return "#pragma OPENCL EXTENSION " + extension + " : enable\n" + text
		}
		return text
	}
	if t.Type == cl.MemBuffer {
		buffer := "global " + texel + " *"
		return source(buffer, "list[i] = object[i]"), source(buffer, "object[i] = list[i]")
	}
	write := fmt.Sprintf("write_image%s(object, %s, %s)", f.Texel, at, value)
	return source("read_only "+image+"_t", "list[i] = "+read), source("write_only "+image+"_t", write)
}

// decodesSRGB reports whether kernels see the object's colours in linear light.
func (o *SharedObject) decodesSRGB() bool {
	return o.Format.SRGB && o.Mem.Describe().Format == o.Format.Mapped[0]
}

// writable reports whether kernels on this device may write the object.
func (o *SharedObject) writable() bool {
	device := o.conn.Device
	return !o.readOnly &&
		(o.Target.Type != cl.MemImage3D || device.HasExtension("cl_khr_3d_image_writes")) &&
		(!o.decodesSRGB() || device.HasExtension("cl_khr_srgb_image_writes"))
}

// RoundTrip has a kernel read what GL wrote, and GL read what a kernel wrote. It does so twice, to catch a driver that
// copies only once. If kernels may not write the object, the note says what was done instead.
func (c *Connection) RoundTrip(o *SharedObject) (note string, err error) {
	t := o.Target
	f := o.Format
	queue := c.Bridge.CL.Queue
	var readTexels, writtenTexels cl.Mem
	for _, list := range []*cl.Mem{&readTexels, &writtenTexels} {
		*list, err = c.Bridge.CL.CL.NewBuffer(16*t.Count(), cl.ReadWrite)
		if err != nil {
			return "", err
		}
		defer list.Close()
	}

	readKernel, writeKernel := o.copyKernels()
	// If kernels may not write the image, the host reads it in the first round and writes that back in the second.
	first := make([]byte, 16*t.Count())
	for round := range 2 {
		sent := f.Pattern(t.Count(), round)
		want := f.Pattern(t.Count(), round+2)
		got := make(rawgl.Texels, t.Count())

		// Choose how OpenCL writes the object, and what GL should then find in it.
		write := func() error { return c.runPerTexel(writeKernel, t.Size, o.Mem, writtenTexels) }
		switch {
		case o.writable():
		case o.readOnly:
			note = "from GL to OpenCL only, since the specification allows no write"
			want = sent
			write = func() error { return nil }
		case round == 0:
			want = sent
			write = func() error { return queue.ReadShaped(o.Mem, o.shape, first) }
		default:
			note = "written by clEnqueueWriteImage, since the device's kernels may not"
			want = f.Pattern(t.Count(), 0)
			write = func() error { return queue.WriteShaped(o.Mem, o.shape, first) }
		}

		written := want
		if o.decodesSRGB() {
			written = want.Map(pixel.DecodeSRGB)
		}
		err = cmp.Or(
			queue.WriteBuffer(writtenTexels, written.AsBytes()),
			queue.WriteBuffer(readTexels, got.AsBytes()),
			o.Write(sent),
		)
		if err != nil {
			return "", err
		}
		readAndWrite := func() error { return cmp.Or(c.runPerTexel(readKernel, t.Size, o.Mem, readTexels), write()) }
		if err := c.WithAcquired(readAndWrite, o); err != nil {
			return "", err
		}

		returned := want
		if !o.readOnly {
			returned, err = o.Read() // GL reads first, before the host has waited for OpenCL
		}
		if err := cmp.Or(err, queue.ReadBuffer(readTexels, got.AsBytes())); err != nil {
			return "", err
		}
		if o.decodesSRGB() {
			got = got.Map(pixel.EncodeSRGB)
		}
		if err := f.Compare(got, sent, t.Size); err != nil {
			return "", fmt.Errorf("from GL to OpenCL, %w", err)
		}
		if err := f.Compare(returned, want, t.Size); err != nil {
			return "", fmt.Errorf("from OpenCL to GL, %w", err)
		}
	}
	return note, nil
}
