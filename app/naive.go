package app

import (
	"cmp"
	"context"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// naiveCopy times the copy route's peer: the same kernel with the textures read and written the obvious way.
func (r *rig) naiveCopy(ctx context.Context, frames int) (ms float64, err error) {
	picture := r.workspace.Inputs[0].picture
	queue := r.bridge.CL.Queue
	host := pixel.NewImage(picture.Size, picture.Format)
	var textures [2]*render.Texture // the plan's two resources: the input and the result
	var mems [2]cl.Mem
	memory := make([]*compute.Memory, 2)
	for i, resource := range r.plan.Resources {
		textures[i], err = render.NewTexture(picture.Size, picture.Format, nil)
		if err != nil {
			return 0, err
		}
		defer textures[i].Close()
		mems[i], err = r.bridge.CL.Allocate(resource.Layout, cl.ReadWrite)
		if err != nil {
			return 0, err
		}
		memory[i] = compute.Adopt(mems[i], resource.Layout, nil)
		defer memory[i].Close()
	}
	in := 1 - r.plan.Result
	out := r.plan.Result
	if err := textures[in].Write(picture); err != nil {
		return 0, err
	}
	times, err := timeEach(ctx, frames, nil, func() error {
		defer render.Finish()
		return cmp.Or(textures[in].Read(host), queue.WriteImage(mems[in], host.Size, host.Pix), r.stages[0].runner.Run(memory, &r.values),
			queue.ReadImage(mems[out], host.Size, host.Pix), textures[out].Write(host))
	})
	if err != nil {
		return 0, err
	}
	return median(times), nil
}
