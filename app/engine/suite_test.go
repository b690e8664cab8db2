package engine

import (
	"cmp"
	"strings"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/fixtures"
)

// suite runs on every route. Its cases return errors, since they run on GL's thread and not the test's.
var suite = []struct {
	name string
	run  func(e *Engine) error
}{
	{"odd sizes in every format", oddSizes},
	{"gaussian", gaussian},
	{"frame counter", frameCounter},
	{"frame counter as render runs it", warily(frameCounter)},
	{"resize", resize},
	{"long chain takes one handover", longChain},
	{"buffers and integer images", otherStorages},
	{"two inputs", twoInputs},
	{"pixel buffers in any order and stride", pixelBuffers},
	{"borders, own sizes and rows first", bufferShapes},
	{"buffers of every type", bufferTypes},
	{"large private arrays", privateArrays},
	{"weight lists", weightLists},
	{"local memory", localMemory},
	{"launch shapes", launchShapes},
	{"structs", structs},
	{"read-write images", readWriteImages},
	{"samplers", samplers},
	{"every image format, filtered", imageFormats},
	{"tables", tables},
	{"inputs by number", inputsByNumber},
	{"feedback and state", feedback},
	{"only what has changed runs", lazily},
	{"unwritten pixels are zero", unwrittenPixels},
	{"front result survives a frame", frontResult},
	{"drawn at any zoom", drawnAtAnyZoom},
	{"mesh vertices", meshVertices},
	{"geometry persists", geometryPersists},
	{"scene is upright and can be filtered", sceneOrientation},
	{"textbook wave", textbookWave},
	{"init kernel, double buffers and seeds", initKernel},
	{"lines", lines},
	{"a million particles", millionParticles},
	{"shaders among kernels", shadersAmongKernels},
	{"shaders among kernels as render runs them", warily(shadersAmongKernels)},
	{"shaders run only after a change", shadersRunLazily},
	{"shaders with every image format", shaderFormats},
	{"shader uniforms from GLSL", shaderUniforms("uniforms.comp")},
	{"shader uniforms from SPIR-V", shaderUniforms("uniforms.spv")},
	{"shader from stripped SPIR-V", strippedModule},
	{"shader samplers", shaderSamplers},
	{"shaders in place, with feedback and with state", shaderMemory},
	{"shader mistakes name their line", shaderMistakes},
	{"OpenCL SPIR-V runs, or is refused for want of IL", openCLModule},
	{"same pixels as the other routes", samePixels},
	{"use out of turn is an error", ownershipRules},
	{"failed frame releases", failedFrame},
	{"steady frame allocates nothing", noAllocations},
	{"nor as render runs it", warily(noAllocations)},
	{"frames and plans leak nothing", noLeaks},
}

func warily(run func(*Engine) error) func(*Engine) error {
	return func(e *Engine) error {
		e.Mode.Wait = WaitInline
		defer func() { e.Mode.Wait = NoWait }()
		return run(e)
	}
}

var (
	rulesSource = source.FromText("rules.cl", fixtures.Text("rules.cl"))
	suiteSource = source.FromText("suite.cl", fixtures.Text("suite.cl"))
	oddSize     = pixel.Size{W: 37, H: 19}
)

// Tolerances. OpenCL lets a conversion to a normalised integer err by 0.6 of a step.
const (
	byteStep  = 0.6 / 255
	floatStep = 1e-5
)

// trial is a chain under test. After its first error every method does nothing.
type trial struct {
	*Engine
	w   *workspace.Workspace
	err error
}

// start binds a chain: built-ins, kernels of testdata, settings, and other flags as NAME:VALUE, apart by spaces.
func start(e *Engine, chain string, pictures ...*pixel.Image) *trial {
	return startWith(e, nil, chain, pictures...)
}

// startWith is start with further sources, by name.
func startWith(e *Engine, own map[string]*source.Source, chain string, pictures ...*pixel.Image) *trial {
	w, _ := workspace.Load(workspace.Origin{Pipeline: workspace.Pipeline{FPS: 30}})
	var p nodeflag.Texts
	flags := map[string]*[]string{"bind": &p.Bind, "local": &p.Local, "global": &p.Global, "groups": &p.Groups, "draw": &p.Draw, "init": &p.Init}
	for _, word := range strings.Fields(chain) {
		flag, value, _ := strings.Cut(word, ":")
		switch {
		case flags[flag] != nil:
			*flags[flag] = append(*flags[flag], value)
		case flag == "format":
			w.Format, _ = pixel.ParseFormat(value)
		case strings.Contains(word, "="):
			p.Set = append(p.Set, word)
		default:
			n := w.AddNode(word)
			n.Source, n.Entry, _ = workspace.LoadKernel(word, source.Options{})
			if n.Source == nil {
				n.Source = suiteSource
				n.Entry = word
			}
			if strings.Contains(rulesSource.Text, "kernel void "+word+"(") {
				n.Source = rulesSource
			}
			if src := cmp.Or(own[word], suiteFile(flag)); src != nil {
				n.Source = src
				n.Entry = value
			}
		}
	}
	t := &trial{Engine: e, w: w}
	w.Requested.Flags, t.err = p.Parse()
	t.do(func() error { return w.Bind(workspace.BindOptions{Compile: e.Compile}) })
	if len(pictures) > 0 {
		t.use(pictures...)
	}
	return t
}

// set applies the value of a --set.
func (t *trial) set(text string) error {
	s, err := nodeflag.ParseSet(text)
	if err != nil {
		return err
	}
	return t.w.Set(s)
}

func (t *trial) do(step func() error) *trial {
	if t.err == nil {
		t.err = step()
	}
	return t
}

// use plans for new inputs, and a result like the first.
func (t *trial) use(pictures ...*pixel.Image) *trial {
	t.w.Inputs = nil
	for _, p := range pictures {
		t.w.Inputs = append(t.w.Inputs, workspace.Input{Name: "a pattern", Picture: p})
	}
	return t.output(pictures[0].Size, pictures[0].Format)
}

func (t *trial) output(size pixel.Size, format pixel.Format) *trial {
	return t.do(func() error { return t.Prepare(t.w, size, t.w.PlainResultFormat(format)) })
}

func (t *trial) run(frame int) *trial {
	t.w.Frame = frame
	return t.do(func() error { return t.Run(t.w, NextFrame, plan.Show) })
}

// look reads the result through GL, with no wait but the route's own.
func (t *trial) look(check func(*pixel.Image) error) *trial {
	return t.do(func() error {
		got := pixel.NewImage(t.Result().Size(), t.Result().Format())
		return cmp.Or(t.Result().Read(got), check(got))
	})
}

func (t *trial) expect(tolerance float32, want func(x, y int) [4]float32) *trial {
	return t.look(func(got *pixel.Image) error { return testkit.Compare(got, tolerance, want) })
}
