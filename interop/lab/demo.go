package lab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/internal/rawgl"
	"example.com/kernelscope/interop/internal/rawroute"
	"example.com/kernelscope/render"
)

const childRole = "lab"

// demoRequest is what the demo program reads from its standard input.
type demoRequest struct {
	Mistake Mistake
	Worker  bool // call OpenCL on a separate thread
	Binding render.Binding
	Device  int
	Picture *pixel.Image
}

// demoResult is what the demo program writes to its standard output.
type demoResult struct {
	Picture *pixel.Image // the output texture as GL sees it at the end, even after a failure
	Failure string
	Remark  string
}

// Serve runs the demo program and exits, if this process was started for that. Otherwise it returns.
func Serve(openGL func(render.Binding) (*render.Context, error)) {
	if !child.HasRole(childRole) {
		return
	}
	child.SilenceCrashes()
	runtime.LockOSThread()

	// Drivers print to standard output, so keep a private copy of it for the result, and redirect it to standard error.
	out, err := unix.Dup(unix.Stdout)
	err = cmp.Or(err, unix.Dup2(unix.Stderr, unix.Stdout))

	var d demo
	err = cmp.Or(err, json.NewDecoder(os.Stdin).Decode(&d.demoRequest))
	if err == nil {
		d.gl, err = openGL(d.Binding)
	}
	if err == nil {
		err = d.run()
	}

	result := demoResult{Remark: d.remark}
	err = cmp.Or(err, d.glErr)
	if err != nil {
		result.Failure = err.Error()
	}
	if d.result != nil {
		result.Picture = pixel.NewImage(d.Picture.Size, pixel.RGBA8)
		if d.result.ReadRaw(result.Picture.Pix) != nil {
			result.Picture = nil
		}
	}
	_ = json.NewEncoder(os.NewFile(uintptr(out), "answer")).Encode(result)
	os.Exit(0)
}

// demo is a small interop program that makes the negative of a picture, with at most one mistake.
type demo struct {
	demoRequest
	gl             *render.Context
	context        *compute.Context
	source, result *rawgl.Object
	mems           []cl.Mem
	glErr          error // GL's first error; the demo carries on after it, as most programs do
	remark         string
}

const negativeKernel = `constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
kernel void negative(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = %s;
    write_imagef(dst, p, (float4)(1 - c.xyz, c.w));
}`

func (d *demo) run() error {
	devices, err := compute.Devices(strconv.Itoa(d.Device))
	err = cmp.Or(err, d.makeTextures())
	if err != nil {
		return err
	}
	d.context, err = compute.NewContext(devices[0], interop.Sharing(d.gl), false)
	if err != nil {
		return err
	}

	render.Finish()
	for _, s := range []*rawgl.Object{d.source, d.result} {
		mem, err := d.context.CL.FromGLTexture(s.Name, cl.ReadWrite)
		d.mems = append(d.mems, mem)
		if err != nil {
			return err
		}
	}

	if d.Mistake == Respecified {
		d.source.Target.Size = d.result.Target.Size
		d.source.Allocate()
		d.glErr = rawgl.CheckError("give the shared texture new storage")
	}
	if d.Mistake == RGBFormat {
		d.remark = fmt.Sprintf("This driver shares GL_RGB8 as %v, whose fourth channel GL never writes. "+
			"That is no error, so viewer watch is silent.", d.mems[0].Describe().Format)
	}

	kernel, err := d.build()
	if err != nil {
		return err
	}
	d.glErr = cmp.Or(d.glErr, d.draw())
	if d.Worker {
		return rawroute.OnWorker(func() error { return d.compute(kernel) })
	}
	return d.compute(kernel)
}

func (d *demo) makeTextures() (err error) {
	size := d.Picture.Size
	target := rawgl.Texture2D
	format := rawgl.FormatNamed("GL_RGBA8")
	target.Size = [3]int{size.W, size.H, 1}
	d.result, err = rawgl.New(target, format)
	if err != nil {
		return err
	}
	switch d.Mistake {
	case RGBFormat:
		format = rawgl.FormatNamed("GL_RGB8")
	case Respecified:
		target.Size = [3]int{size.W / 2, size.H / 2, 1}
	default:
	}
	d.source, err = rawgl.New(target, format)
	if err == nil && d.Mistake == IncompleteTexture {
		d.source.UseMipmapFilter()
	}
	return err
}

func (d *demo) build() (cl.Kernel, error) {
	read := "read_imagef(src, nearest, p)"
	if d.Mistake == IntegerRead {
		read = "convert_float4(read_imageui(src, nearest, p)) / 255"
	}
	program, log, err := compute.BuildSource(d.context.CL, d.context.Device, fmt.Sprintf(negativeKernel, read), "")
	if err != nil {
		return cl.Kernel{}, rawroute.WithLog(err, log)
	}
	kernel, err := program.NewKernel("negative")
	if err != nil {
		return kernel, err
	}
	return kernel, cmp.Or(kernel.SetMem(0, d.mems[0]), kernel.SetMem(1, d.mems[1]))
}

// draw fills the source texture. If OpenCL runs on a worker thread, draw first queues enough GL work that a missing
// sync can lose the race.
func (d *demo) draw() error {
	texels := make(rawgl.Texels, d.source.Target.Count())
	copy(texels.AsBytes(), d.Picture.ToFloats().Pix)
	if !d.Worker {
		defer render.Finish()
		return d.source.Write(texels)
	}

	const side = 2048
	big := rawgl.Texture2D
	big.Size = [3]int{side, side, 1}
	var textures [3]*rawgl.Object // two to copy back and forth, and one that holds the picture
	for i, target := range []rawgl.Target{big, big, d.source.Target} {
		var err error
		textures[i], err = rawgl.New(target, d.source.Format)
		if err != nil {
			return err
		}
	}
	err := textures[2].Write(texels)
	render.Finish()

	copies := 1000
	if d.gl.Software() {
		copies = 2
	}
	for i := range copies {
		textures[i%2].CopyFrom(textures[1-i%2], [2]int{}, [2]int{}, [2]int{side, side})
	}
	d.source.CopyFrom(textures[2], [2]int{}, [2]int{}, [2]int{d.Picture.Size.W, d.Picture.Size.H})
	if d.Mistake == NoSync {
		rawgl.Flush()
	} else {
		render.Finish()
	}
	return err
}

func (d *demo) compute(kernel cl.Kernel) error {
	queue := d.context.Queue
	size := d.Picture.Size
	launch := func() error { return queue.Launch(kernel, 2, [2]int{size.W, size.H}, [2]int{}, nil) }
	if d.Mistake == NoAcquire {
		return cmp.Or(launch(), queue.Finish())
	}
	if err := queue.AcquireGL(d.mems, cl.Event{}); err != nil {
		return err
	}
	launchErr := launch()
	releaseErr := queue.ReleaseGL(d.mems, nil)
	if err := cmp.Or(launchErr, releaseErr); err != nil || d.Mistake == NoSync {
		return cmp.Or(err, queue.Flush())
	}
	return queue.Finish()
}
