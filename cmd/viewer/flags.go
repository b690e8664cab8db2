package main

import (
	"fmt"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/interop"
)

// kernelFlags configure the kernels of a pipeline. They are the part of pipelineFlags that inspect has too.
//
// Here and in the other flag structs, lists have sep:"none" because file names and vectors may contain commas.
type kernelFlags struct {
	Set     []string `sep:"none" placeholder:"[NODE.]ARG=VALUE" help:"Set a control, list, sampler or local size. Vectors and lists take commas: tint=1,0.5,0,1. @FILE reads a list or struct."`
	Bind    []string `sep:"none" placeholder:"[NODE.]ARG=ROLE" help:"Override what an argument gets, as in src=input:2, old=previous or pos=positions,count=1000."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Include []string `short:"I" sep:"none" placeholder:"DIR" help:"A folder to look in for #include."`
	Draw    []string `sep:"none" placeholder:"[NODE=]STYLE" help:"Draw geometry as points, glow, lines, strip or mesh."`
	Shaders string   `default:"auto" enum:"auto,gl,opencl" placeholder:"gl|opencl|auto" help:"What runs shaders: GL, or OpenCL after a translation. With auto, a fragment shader takes the faster one."`
	Init    []string `sep:"none" placeholder:"[NODE=]KERNEL" help:"The kernel that fills geometry before frame 0, or none."`
}

func (f kernelFlags) texts() nodeflag.RawFlags {
	return nodeflag.RawFlags{Set: f.Set, Bind: f.Bind, Draw: f.Draw, Init: f.Init}
}

func (f kernelFlags) pipeline() (workspace.Pipeline, error) {
	flags, err := f.texts().Parse()
	return f.pipelineWith(flags), err
}

// pipelineWith returns a pipeline that has these options for building, and the given flags for its nodes.
func (f kernelFlags) pipelineWith(flags nodeflag.Flags) workspace.Pipeline {
	return workspace.Pipeline{Flags: flags, Defines: f.Define, Includes: f.Include, Shaders: workspace.ShaderAPI(f.Shaders)}
}

// pipelineFlags describe a pipeline for view, render, debug and bench.
type pipelineFlags struct {
	Kernel    []string    `short:"k" sep:"none" placeholder:"NAME|FILE.cl[:KERNEL]" help:"A kernel, a shader in GLSL, or either as .spv; repeat to chain."`
	Input     []string    `short:"i" sep:"none" placeholder:"FILE" help:"A picture, a sequence such as in%04d.png, a video, a .cube table, an .obj or .ply mesh, or - for standard input; repeat for a kernel's further inputs."`
	Kernels   kernelFlags `embed:""`
	Size      sizeFlag    `placeholder:"WxH[xD]" help:"The output's size, with a depth for a volume (default: the first input's, or 1280x720)."`
	Format    formatFlag  `placeholder:"F" help:"The format between kernels, such as rgba8, rg16f or r32ui (default: rgba32f)."`
	Linear    bool        `help:"Give kernels linear light: decode each input by its own curve, and encode the result."`
	Unclamped bool        `help:"Give your own kernels too a video's values outside 0 to 1, as the built-ins get them."`
	Unguarded bool        `help:"Run your own kernels as they are, without the guards that keep them within their memory."`
	Layer     []string    `sep:"none" placeholder:"[INPUT=]NAME" help:"The layer, part or bands that kernels get of an OpenEXR or TIFF (default: its main picture)."`
	Data      []string    `sep:"none" placeholder:"N|FILE" help:"Mark an input as data, which no colour conversion touches."`
	Local     []string    `sep:"none" placeholder:"[NODE=]XxY[xZ]" help:"The size of a work-group."`
	Global    []string    `sep:"none" placeholder:"[NODE=]XxY[xZ]" help:"The number of work-items (default: one a pixel or vertex)."`
	Groups    []string    `sep:"none" placeholder:"[NODE=]XxY[xZ]" help:"The number of work-groups."`
	Length    countFlag   `placeholder:"N" help:"The frames of the whole run, over which a transition's progress falls from 1 to 0, or rises for gl-transitions."`
	Camera    cameraFlag  `placeholder:"YAW,PITCH,DISTANCE" help:"From where geometry is seen, in radians."`
	Mouse     mouseFlag   `placeholder:"X,Y[,1]" help:"The pointer that kernels get, in pixels; with 1 its button is down."`
}

func (f pipelineFlags) pipeline(fps rateFlag) (workspace.Pipeline, error) {
	texts := f.Kernels.texts()
	texts.Local = f.Local
	texts.Global = f.Global
	texts.Groups = f.Groups
	flags, err := texts.Parse()
	if err != nil {
		return workspace.Pipeline{}, err
	}

	p := f.Kernels.pipelineWith(flags)
	p.Inputs = f.Input
	p.Kernels = f.Kernel
	p.Data = f.Data
	p.Transfer = plan.LinearIf(f.Linear)
	for _, text := range f.Layer {
		p.Layers = append(p.Layers, nodeflag.ParseLayer(text))
	}
	p.Unclamped = f.Unclamped
	p.Unguarded = f.Unguarded
	p.Size = f.Size.Size
	p.Format = f.Format.Format
	p.FPS = float64(fps)
	p.Length = int(f.Length)
	p.Camera = f.Camera.values
	p.Mouse = f.Mouse.values
	return p, nil
}

// takePipelineFile stores the name of the pipeline among the files, if there is one, in p. It returns the other files.
func takePipelineFile(p *workspace.Pipeline, files []string) (rest []string, err error) {
	for _, file := range files {
		switch {
		case !workspace.IsPipelineFile(file):
			rest = append(rest, file)
		case p.File != "":
			return nil, fmt.Errorf("%s and %s are both pipeline files; give one", p.File, file)
		default:
			p.File = file
		}
	}
	return rest, nil
}

func notAPipelineFile(name string) error {
	return fmt.Errorf("%s is not a .toml pipeline file; a picture goes after -i and a kernel after -k", name)
}

// routeFlags choose the OpenCL device, and the route by which it shares objects with GL.
type routeFlags struct {
	Device  string    `placeholder:"N|NAME|cpu|gpu" help:"The OpenCL device (default: the one that GL runs on)."`
	Route   routeFlag `default:"auto" placeholder:"R" help:"auto, share, external or copy. A forced route never falls back."`
	Sync    syncFlag  `placeholder:"S" help:"events, implicit or finish (default: the route's fastest)."`
	Emulate bool      `help:"With --route share: emulate cl_khr_gl_sharing, strictly, on a driver that lacks it."`
}

func (f routeFlags) options() interop.Options {
	return interop.Options{Route: interop.Route(f.Route), Sync: interop.Sync(f.Sync), Device: f.Device, Emulate: f.Emulate}
}

func (f routeFlags) Validate() error { return f.options().Check() }
