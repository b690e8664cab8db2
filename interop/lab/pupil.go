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

const job = "lab"

// task is for the pupil: a small interop program that makes the negative of a picture, with at most one mistake.
type task struct {
	Mistake Mistake
	Worker  bool // OpenCL is called on a thread of its own
	Binding render.Binding
	Device  int
	Picture *pixel.Image
}

type work struct {
	Picture *pixel.Image // what GL has in the end, even after a failure
	Failure string
	Remark  string
}

// Serve is the pupil and exits, if this process was started for that; otherwise it returns.
func Serve(openGL func(render.Binding) (*render.Context, error)) {
	if !child.HasRole(job) {
		return
	}
	child.SilenceCrashes()
	runtime.LockOSThread()
	out, err := unix.Dup(unix.Stdout) // drivers print there
	var p pupil
	err = cmp.Or(err, unix.Dup2(unix.Stderr, unix.Stdout), json.NewDecoder(os.Stdin).Decode(&p.task))
	if err == nil {
		p.gl, err = openGL(p.Binding)
	}
	if err == nil {
		err = p.run()
	}
	w := work{Remark: p.remark}
	err = cmp.Or(err, p.ignored)
	if err != nil {
		w.Failure = err.Error()
	}
	if p.result != nil {
		w.Picture = pixel.NewImage(p.Picture.Size, pixel.RGBA8)
		if p.result.ReadRaw(w.Picture.Pix) != nil {
			w.Picture = nil
		}
	}
	_ = json.NewEncoder(os.NewFile(uintptr(out), "answer")).Encode(w)
	os.Exit(0)
}

type pupil struct {
	task
	gl             *render.Context
	context        *compute.Context
	source, result *rawgl.Specimen
	mems           []cl.Mem
	ignored        error // GL's first, past which it goes on as most programs do
	remark         string
}

const negative = `constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
kernel void negative(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = %s;
    write_imagef(dst, p, (float4)(1 - c.xyz, c.w));
}`

func (p *pupil) run() error {
	devices, err := compute.Devices(strconv.Itoa(p.Device))
	err = cmp.Or(err, p.makeTextures())
	if err != nil {
		return err
	}
	p.context, err = compute.NewContext(devices[0], interop.Sharing(p.gl), false)
	if err != nil {
		return err
	}
	render.Finish()
	for _, s := range []*rawgl.Specimen{p.source, p.result} {
		mem, err := p.context.CL.FromGLTexture(s.Name, cl.ReadWrite)
		p.mems = append(p.mems, mem)
		if err != nil {
			return err
		}
	}
	if p.Mistake == Respecified {
		p.source.Target.Size = p.result.Target.Size
		p.source.Store()
		p.ignored = rawgl.Failure("give the shared texture new storage")
	}
	if p.Mistake == RGBFormat {
		p.remark = fmt.Sprintf("This driver shares GL_RGB8 as %v, whose fourth channel GL never writes. That is no error, so viewer watch is silent.", p.mems[0].Describe().Format)
	}
	kernel, err := p.build()
	if err != nil {
		return err
	}
	p.ignored = cmp.Or(p.ignored, p.draw())
	if p.Worker {
		return rawroute.OnWorker(func() error { return p.compute(kernel) })
	}
	return p.compute(kernel)
}

func (p *pupil) makeTextures() (err error) {
	size := p.Picture.Size
	target := rawgl.Flat
	format := rawgl.Named("GL_RGBA8")
	target.Size = [3]int{size.W, size.H, 1}
	p.result, err = rawgl.New(target, format)
	if err != nil {
		return err
	}
	switch p.Mistake {
	case RGBFormat:
		format = rawgl.Named("GL_RGB8")
	case Respecified:
		target.Size = [3]int{size.W / 2, size.H / 2, 1}
	default:
	}
	p.source, err = rawgl.New(target, format)
	if err == nil && p.Mistake == IncompleteTexture {
		p.source.WantMipmaps()
	}
	return err
}

func (p *pupil) build() (cl.Kernel, error) {
	read := "read_imagef(src, nearest, p)"
	if p.Mistake == IntegerRead {
		read = "convert_float4(read_imageui(src, nearest, p)) / 255"
	}
	program, log, err := compute.BuildSource(p.context.CL, p.context.Device, fmt.Sprintf(negative, read), "")
	if err != nil {
		return cl.Kernel{}, rawroute.WithLog(err, log)
	}
	kernel, err := program.NewKernel("negative")
	if err != nil {
		return kernel, err
	}
	return kernel, cmp.Or(kernel.SetMem(0, p.mems[0]), kernel.SetMem(1, p.mems[1]))
}

// draw fills the source. For a worker it first gives GL enough to do that a race can be lost.
func (p *pupil) draw() error {
	texels := make(rawgl.Texels, p.source.Target.Count())
	copy(texels.AsBytes(), p.Picture.InFloats().Pix)
	if !p.Worker {
		defer render.Finish()
		return p.source.Write(texels)
	}
	const side = 2048
	big := rawgl.Flat
	big.Size = [3]int{side, side, 1}
	var textures [3]*rawgl.Specimen
	for i, target := range []rawgl.Target{big, big, p.source.Target} {
		var err error
		textures[i], err = rawgl.New(target, p.source.Format)
		if err != nil {
			return err
		}
	}
	err := textures[2].Write(texels)
	render.Finish()
	for i := 0; i < 1000 && !p.gl.Software() || i < 2; i++ {
		textures[i%2].CopyFrom(textures[1-i%2], [2]int{}, [2]int{}, [2]int{side, side})
	}
	p.source.CopyFrom(textures[2], [2]int{}, [2]int{}, [2]int{p.Picture.Size.W, p.Picture.Size.H})
	if p.Mistake == NoSync {
		rawgl.Flush()
	} else {
		render.Finish()
	}
	return err
}

func (p *pupil) compute(kernel cl.Kernel) error {
	queue := p.context.Queue
	size := p.Picture.Size
	launch := func() error { return queue.Launch(kernel, 2, [2]int{size.W, size.H}, [2]int{}, nil) }
	if p.Mistake == NoAcquire {
		return cmp.Or(launch(), queue.Finish())
	}
	if err := queue.AcquireGL(p.mems, cl.Event{}); err != nil {
		return err
	}
	if err := cmp.Or(launch(), queue.ReleaseGL(p.mems, nil)); err != nil || p.Mistake == NoSync {
		return cmp.Or(err, queue.Flush())
	}
	return queue.Finish()
}
