package bench

import (
	"cmp"
	"context"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// timeNaiveCopy times what the copy route is compared with: the same kernel, with the textures read and written in the
// obvious way.
func (f *testFrame) timeNaiveCopy(ctx context.Context, frames int) (ms float64, err error) {
	e := f.engine

	// The plan has two resources: the input and the result.
	var textures [2]*render.Texture
	var images [2]cl.Mem
	memory := make([]*compute.Memory, 2)
	for i, resource := range e.Plan.Resources {
		textures[i], err = render.NewTexture(f.input.Size, f.input.Format, nil)
		if err != nil {
			return 0, err
		}
		defer textures[i].Close()
		images[i], err = e.Bridge.CL.Allocate(resource.Layout, cl.ReadWrite)
		if err != nil {
			return 0, err
		}
		memory[i] = compute.Adopt(images[i], resource.Layout, nil)
		defer memory[i].Close()
	}
	in := e.InputResource(0)
	out := e.Plan.Result
	if err := textures[in].Write(f.input); err != nil {
		return 0, err
	}

	queue := e.Bridge.CL.Queue
	host := pixel.NewImage(f.input.Size, f.input.Format)
	times, err := timeEach(ctx, frames, nil, func() error {
		defer render.Finish()
		return cmp.Or(
			textures[in].Read(host),
			queue.WriteImage(images[in], host.Size, host.Pix),
			e.RunKernelsOn(memory),
			queue.ReadImage(images[out], host.Size, host.Pix),
			textures[out].Write(host),
		)
	})
	if err != nil {
		return 0, err
	}
	return median(times), nil
}
