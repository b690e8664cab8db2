package engine

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/fixtures"
)

// suite lists the cases that run on every route. They return errors in place of failing the test, since they run on
// GL's thread and not on the test's goroutine.
var suite = []struct {
	name string
	run  func(e *Engine) error
}{
	{"odd sizes in every format", oddSizes},
	{"gaussian", gaussian},
	{"frame counter", frameCounter},
	{"frame counter as render runs it", withInlineWait(frameCounter)},
	{"resize", resize},
	{"long chain takes one handover", longChain},
	{"buffers and integer images", buffersAndIntegerImages},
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
	{"volumes in 3D images", volumeImages},
	{"volumes in buffers", volumeBuffers},
	{"volumes in 3D work-groups", volumeGroups},
	{"volumes with feedback", volumeFeedback},
	{"volumes under guards and the check", withInlineWait(volumeMistakes)},
	{"volumes as slices and projections", volumeViews},
	{"inputs by number", inputsByNumber},
	{"feedback and state", feedback},
	{"only what has changed runs", onlyChangedNodesRun},
	{"unwritten pixels are zero", unwrittenPixels},
	{"front result survives a frame", frontResult},
	{"drawn at any zoom", drawnAtAnyZoom},
	{"mesh vertices", meshVertices},
	{"geometry persists", geometryPersists},
	{"scene is upright and can be filtered", sceneOrientation},
	{"textbook wave", textbookWave},
	{"init kernel, double buffers and seeds", initKernel},
	{"lines", lineStyles},
	{"a mesh seeds the buffers", meshSeeds},
	{"a kernel's normals light a mesh", meshNormals},
	{"a million particles", millionParticles},
	{"shaders among kernels", shadersAmongKernels},
	{"shaders among kernels as render runs them", withInlineWait(shadersAmongKernels)},
	{"shaders run only after a change", onlyChangedShadersRun},
	{"shaders with every image format", func(e *Engine) error { return shaderFormats(e, "shaders:gl") }},
	{"shader uniforms from GLSL", onBothAPIs(shaderUniforms("uniforms.comp"))},
	{"shader uniforms from SPIR-V", onBothAPIs(shaderUniforms("uniforms.spv"))},
	{"shader from stripped SPIR-V", onBothAPIs(strippedModule)},
	{"shader samplers", onBothAPIs(shaderSamplers)},
	{"shaders in place, with feedback and with state", onBothAPIs(shaderMemory)},
	{"shader mistakes name their line", shaderMistakes},
	{"OpenCL SPIR-V runs, or is refused for want of IL", openCLModule},
	{"a debugged frame keeps its pixels", debuggedFrame},
	{"same pixels as the other routes", samePixels},
	{"use out of turn is an error", ownershipRules},
	{"failed frame releases", failedFrame},
	{"steady frame allocates nothing", noAllocations},
	{"steady frame allocates nothing as render runs it", withInlineWait(noAllocations)},
	{"frames and plans leak nothing", noLeaks},
}

// withInlineWait returns a case that runs with WaitInline, as the render command does.
func withInlineWait(run func(*Engine) error) func(*Engine) error {
	return func(e *Engine) error {
		e.Mode.Wait = WaitInline
		defer func() { e.Mode.Wait = NoWait }()
		return run(e)
	}
}

// onBothAPIs returns a case that runs once on GL and once translated. It gives run the word of a chain that chooses the API.
func onBothAPIs(run func(e *Engine, api string) error) func(*Engine) error {
	return func(e *Engine) error {
		for _, api := range bothAPIs {
			if err := run(e, " shaders:"+string(api)+" "); err != nil {
				return fmt.Errorf("on %s: %w", api, err)
			}
		}
		return nil
	}
}

var (
	rulesSource = source.FromText("rules.cl", fixtures.Text("rules.cl"))
	suiteSource = source.FromText("suite.cl", fixtures.Text("suite.cl"))
	oddSize     = pixel.Size{W: 37, H: 19}
)

// These are the tolerances of comparisons. OpenCL allows a conversion to a normalised integer to be off by 0.6 of a step.
const (
	byteStep  = 0.6 / 255
	floatStep = 1e-5
)

// chainTest runs a chain of kernels on an engine. Its methods can be chained; after the first error, which is kept in
// err, they do nothing.
type chainTest struct {
	*Engine
	w   *workspace.Workspace
	err error
}

// startChain binds a chain and, if there are pictures, plans for them as inputs. The chain is a list of words:
//
//   - a built-in, a kernel of rules.cl or suite.cl, or a file of the fixtures' shaders adds a node;
//   - ARG=VALUE is a --set;
//   - NAME:VALUE is the flag --NAME, such as bind:src=input or format:rgba8.
func startChain(e *Engine, chain string, pictures ...*pixel.Image) *chainTest {
	return startChainWith(e, nil, chain, pictures...)
}

// startChainWith is startChain with further sources, which the chain refers to by name.
func startChainWith(e *Engine, sources map[string]*source.Source, chain string, pictures ...*pixel.Image) *chainTest {
	w, _ := workspace.Load(workspace.LoadRequest{Pipeline: workspace.Pipeline{FPS: 30}})
	var texts nodeflag.RawFlags
	flags := map[string]*[]string{
		"bind": &texts.Bind, "local": &texts.Local, "global": &texts.Global, "groups": &texts.Groups,
		"draw": &texts.Draw, "init": &texts.Init,
	}
	for _, word := range strings.Fields(chain) {
		flag, value, _ := strings.Cut(word, ":")
		switch {
		case flags[flag] != nil:
			*flags[flag] = append(*flags[flag], value)
		case flag == "shaders":
			w.Shaders.API = workspace.ShaderAPI(value)
		case flag == "format":
			w.Format, _ = pixel.ParseFormat(value)
		case strings.Contains(word, "="):
			texts.Set = append(texts.Set, word)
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
			if src := cmp.Or(sources[flag], fixtureSource(flag)); src != nil {
				n.Source = src
				n.Entry = value
			}
		}
	}

	t := &chainTest{Engine: e, w: w}
	w.Requested.Flags, t.err = texts.Parse()
	t.do(func() error { return w.Bind(workspace.BindOptions{Compile: e.Compile}) })
	if len(pictures) > 0 {
		t.withInputs(pictures...)
	}
	return t
}

// set applies the value of a --set.
func (t *chainTest) set(text string) error {
	s, err := nodeflag.ParseSet(text)
	if err != nil {
		return err
	}
	return t.w.Set(s)
}

// do runs a step, unless an earlier step has failed.
func (t *chainTest) do(step func() error) *chainTest {
	if t.err == nil {
		t.err = step()
	}
	return t
}

// withInputs plans for new inputs, and for a result with the size and format of the first input.
func (t *chainTest) withInputs(pictures ...*pixel.Image) *chainTest {
	t.w.Inputs = nil
	for _, p := range pictures {
		t.w.Inputs = append(t.w.Inputs, workspace.Input{Name: "a pattern", Picture: p})
	}
	return t.withOutput(pictures[0].Size, pictures[0].Format)
}

// withOutput plans for a result of the given size and format.
func (t *chainTest) withOutput(size pixel.Size, format pixel.Format) *chainTest {
	return t.do(func() error { return t.Prepare(t.w, size, t.w.PlainResultFormat(format)) })
}

func (t *chainTest) run(frame int) *chainTest {
	t.w.Frame = frame
	return t.do(func() error { return t.Run(t.w, NextFrame, plan.Show) })
}

// checkResult reads the result through GL and passes it to check. Only the route's own synchronisation comes before
// the read.
func (t *chainTest) checkResult(check func(*pixel.Image) error) *chainTest {
	return t.do(func() error {
		got := pixel.NewImage(t.Result().Size(), t.Result().Format())
		return cmp.Or(t.Result().Read(got), check(got))
	})
}

// expect compares each pixel of the result with a reference.
func (t *chainTest) expect(tolerance float32, want func(x, y int) [4]float32) *chainTest {
	return t.checkResult(func(got *pixel.Image) error { return testkit.Compare(got, tolerance, want) })
}

// expectError returns nil if the chain has failed with an error that contains all the words, and an error otherwise.
func (t *chainTest) expectError(words ...string) error {
	for _, word := range words {
		if t.err == nil || !strings.Contains(t.err.Error(), word) {
			return fmt.Errorf("want an error with %q, got: %w", word, t.err)
		}
	}
	return nil
}

// withFloatOutput plans for a float result. It marks the inputs as data, so that their sRGB is not decoded.
func (t *chainTest) withFloatOutput() *chainTest {
	for i := range t.w.Inputs {
		t.w.Inputs[i].IsData = true
	}
	return t.withOutput(oddSize, pixel.RGBA32F)
}

// fixtureSource loads a shader or SPIR-V module of package fixtures. It returns nil if there is none of that name.
func fixtureSource(name string) (src *source.Source) {
	text := fixtures.Text("shaders/" + name)
	switch {
	case text == "":
	case source.IsModule(name):
		src, _ = source.FromModule(name, []byte(text))
	default:
		src, _ = source.Options{}.LoadText(name, text)
	}
	return src
}
