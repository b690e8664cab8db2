package rawroute

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop/internal/rawgl"
)

var coordinates = map[string]string{
	"image1d": "x", "image1d_buffer": "x", "image1d_array": "(int2)(x, y)", "image2d": "(int2)(x, y)",
	"image2d_array": "(int4)(x, y, z, 0)", "image3d": "(int4)(x, y, z, 0)",
}

// kernels returns the source that copies the twin into a list of texels, and the one that copies a list into it.
func (w *Twin) kernels() (take, give string) {
	t := w.Target
	f := w.Format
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
		image = image + "_depth"
		read = "(float4)(" + read + ", 0, 0, 1)"
		value = "list[i].x"
		extension = "cl_khr_depth_images"
	case t.Type == cl.MemImage3D && w.writable():
		extension = "cl_khr_3d_image_writes"
	}
	source := func(object, statement string) string {
		text := fmt.Sprintf(`kernel void run(%s object, global %s *list, int height) {
    int x = get_global_id(0), y = get_global_id(1) %% height, z = get_global_id(1) / height, i = get_global_id(1) * get_global_size(0) + x;
    %s;
}`, object, texel, statement)
		if extension != "" {
			return "#pragma OPENCL EXTENSION " + extension + " : enable\n" + text
		}
		return text
	}
	if t.Type == cl.MemBuffer {
		return source("global "+texel+" *", "list[i] = object[i]"), source("global "+texel+" *", "object[i] = list[i]")
	}
	return source("read_only "+image+"_t", "list[i] = "+read), source("write_only "+image+"_t", fmt.Sprintf("write_image%s(object, %s, %s)", f.Texel, at, value))
}

// converts reports whether kernels see the twin's colours in linear light.
func (w *Twin) converts() bool { return w.Format.SRGB && w.Mem.Describe().Format == w.Format.Mapped[0] }

func (w *Twin) writable() bool {
	lists := w.rig.Device.Lists
	return !w.readOnly && (w.Target.Type != cl.MemImage3D || lists("cl_khr_3d_image_writes")) && (!w.converts() || lists("cl_khr_srgb_image_writes"))
}

// RoundTrip has a kernel read what GL wrote, and GL what a kernel wrote. It does so twice, which shows a driver that copied only once.
// The note says how it differed from that.
func (r *Rig) RoundTrip(w *Twin) (note string, err error) {
	t := w.Target
	f := w.Format
	queue := r.Bridge.CL.Queue
	var taken, given cl.Mem
	for _, list := range []*cl.Mem{&taken, &given} {
		*list, err = r.Bridge.CL.CL.NewBuffer(16*t.Count(), cl.ReadWrite)
		if err != nil {
			return "", err
		}
		defer list.Close()
	}
	take, give := w.kernels()
	first := make([]byte, 16*t.Count()) // what the host read in the first round, for an image that no kernel may write
	for round := range 2 {
		sent := f.Pattern(t.Count(), round)
		want := f.Pattern(t.Count(), round+2)
		got := make(rawgl.Texels, t.Count())
		back := func() error { return r.runSized(give, t.Size, w.Mem, given) }
		switch {
		case w.writable():
		case w.readOnly:
			note = "from GL to OpenCL only, since the specification allows no write"
			want = sent
			back = func() error { return nil }
		case round == 0:
			want = sent
			back = func() error { return queue.ReadShaped(w.Mem, w.shape, first) }
		default:
			note = "written by clEnqueueWriteImage, since the device's kernels may not"
			want = f.Pattern(t.Count(), 0)
			back = func() error { return queue.WriteShaped(w.Mem, w.shape, first) }
		}
		written := want
		if w.converts() {
			written = want.Through(pixel.Decoded)
		}
		if err := cmp.Or(queue.WriteBuffer(given, written.AsBytes()), queue.WriteBuffer(taken, got.AsBytes()), w.Write(sent)); err != nil {
			return "", err
		}
		if err := r.Around(func() error { return cmp.Or(r.runSized(take, t.Size, w.Mem, taken), back()) }, w); err != nil {
			return "", err
		}
		returned := want
		if !w.readOnly {
			returned, err = w.Read() // before the host has waited for anything
		}
		if err := cmp.Or(err, queue.ReadBuffer(taken, got.AsBytes())); err != nil {
			return "", err
		}
		if w.converts() {
			got = got.Through(pixel.Encoded)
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
