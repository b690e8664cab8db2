package app

import (
	"cmp"
	_ "embed"
	"strings"

	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// suite runs on every route. Its cases return errors, since they run on GL's thread and not the test's.
var suite = []struct {
	name string
	run  func(d *device) error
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

func warily(run func(*device) error) func(*device) error {
	return func(d *device) error {
		d.wary = true
		defer func() { d.wary = false }()
		return run(d)
	}
}

//go:embed testdata/suite.cl
var suiteText string

//go:embed testdata/rules.cl
var rulesText string

var (
	rulesSource = source.FromText("rules.cl", rulesText)
	suiteSource = source.FromText("suite.cl", suiteText)
	oddSize     = pixel.Size{W: 37, H: 19}
)

// Tolerances. OpenCL lets a conversion to a normalised integer err by 0.6 of a step.
const (
	byteStep  = 0.6 / 255
	floatStep = 1e-5
)

// trial is a chain under test. After its first error every method does nothing.
type trial struct {
	*device
	w   *Workspace
	err error
}

// start binds a chain: built-ins, kernels of testdata, settings, and other flags as NAME:VALUE, apart by spaces.
func start(d *device, chain string, pictures ...*pixel.Image) *trial {
	return startWith(d, nil, chain, pictures...)
}

// startWith is start with further sources, by name.
func startWith(d *device, own map[string]*source.Source, chain string, pictures ...*pixel.Image) *trial {
	w, _ := newWorkspace(Pipeline{FPS: 30})
	var p nodeflag.Texts
	flags := map[string]*[]string{"bind": &p.Bind, "local": &p.Local, "global": &p.Global, "groups": &p.Groups, "draw": &p.Draw, "init": &p.Init}
	for _, word := range strings.Fields(chain) {
		flag, value, _ := strings.Cut(word, ":")
		switch {
		case flags[flag] != nil:
			*flags[flag] = append(*flags[flag], value)
		case flag == "format":
			w.format, _ = pixel.ParseFormat(value)
		case strings.Contains(word, "="):
			p.Set = append(p.Set, word)
		default:
			n := w.addNode(word)
			n.source, n.entry, _ = loadKernel(word, source.Options{})
			if n.source == nil {
				n.source = suiteSource
				n.entry = word
			}
			if strings.Contains(rulesText, "kernel void "+word+"(") {
				n.source = rulesSource
			}
			if src := cmp.Or(own[word], suiteFile(flag)); src != nil {
				n.source = src
				n.entry = value
			}
		}
	}
	t := &trial{device: d, w: w}
	w.asked.Flags, t.err = p.Parse()
	t.do(func() error { return d.bindAll(w) })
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
	return t.w.set(s)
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
		t.w.Inputs = append(t.w.Inputs, Input{Name: "a pattern", picture: p})
	}
	return t.output(pictures[0].Size, pictures[0].Format)
}

func (t *trial) output(size pixel.Size, format pixel.Format) *trial {
	return t.do(func() error { return t.prepare(t.w, t.w.Inputs, size, format) })
}

func (t *trial) run(frame int) *trial {
	t.w.Frame = frame
	return t.do(func() error { return t.frame(t.w, false) })
}

// look reads the result through GL, with no wait but the route's own.
func (t *trial) look(check func(*pixel.Image) error) *trial {
	return t.do(func() error {
		got := pixel.NewImage(t.result().Size(), t.result().Format())
		return cmp.Or(t.result().Read(got), check(got))
	})
}

func (t *trial) expect(tolerance float32, want func(x, y int) [4]float32) *trial {
	return t.look(func(got *pixel.Image) error { return testkit.Compare(got, tolerance, want) })
}
