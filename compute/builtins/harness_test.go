// Package builtins_test checks the built-in kernels against independent reference implementations. It needs no GL.
// A job describes one kernel with its inputs, a session runs a job on the device frame by frame, and a field is the
// float64 picture that the reference implementations work on.
package builtins_test

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/kernels"
)

const fps = 30

func TestMain(m *testing.M) { testkit.Main(m) }

var sharedContext = sync.OnceValues(newContext)

func newContext() (*compute.Context, error) {
	devices, err := compute.Devices(os.Getenv("KERNELSCOPE_TEST_DEVICE"))
	if err != nil {
		return nil, err
	}
	return compute.NewContext(devices[0], cl.GLContext{}, false)
}

// device returns a context on the device that KERNELSCOPE_TEST_DEVICE names, in the syntax of --device. By default it
// uses the first device.
func device(t *testing.T) *compute.Context {
	t.Helper()
	c, err := sharedContext()
	testkit.Must(t, err)
	return c
}

type programKey struct {
	context   *compute.Context
	text      string
	unguarded bool
}

// programs caches the built programs.
var programs = map[programKey]*compute.Program{}

func (j job) build(c *compute.Context, src *source.Source) (*compute.Program, error) {
	key := programKey{c, src.Text, src.Guards == source.NoGuards}
	if cached := programs[key]; cached != nil {
		return cached, nil
	}
	build := c.BuildLive
	if j.uncached {
		build = c.Compile
	}
	program, err := build(src)
	if err == nil {
		programs[key] = program
	}
	return program, err
}

// settings maps the names of controls and options to values, written as for --set.
type settings map[string]string

// mode says how a job's kernels are rewritten.
type mode int

const (
	plain   mode = iota
	guarded      // It needs the job's text, because a built-in never has guards.
	checked
)

func (m mode) String() string { return [...]string{"plain", "guarded", "checked"}[m] }

// job describes one node to run, with its inputs.
type job struct {
	kernel   string // The name of a built-in or, if text is set, of a kernel in it. It may be empty if text has only one.
	text     string // Source to run instead of a built-in.
	defines  []string
	settings settings
	inputs   []*pixel.Image
	size     pixel.Size  // The output's size. Zero means the size of the first input.
	local    plan.Extent // The work-group size, unless the kernel requires one.
	mouse    [4]float64

	mode      mode
	uncached  bool                      // It skips the disk cache, for which PoCL would compile each kernel a second time.
	context   *compute.Context          // Nil means the shared context.
	onFinding func(kernelcheck.Finding) // Nil means that any finding fails the test.
}

// session is a job that is loaded on the device. Its clock starts before frame 0. Geometry is computed but not drawn.
type session struct {
	t       *testing.T
	context *compute.Context
	program *compute.Program
	node    *binding.Node
	load    func()        // Makes the plan and allocates its memory. The contents of the previous memory are lost.
	variant *binding.Node // The variant of node that the controls selected when the plan was made.
	plan    *plan.Plan
	memory  []*compute.Memory
	stages  []*compute.Runner
	values  plan.Values
}

// run returns the picture of a job's frame 0.
func run(t *testing.T, j job) *pixel.Image {
	t.Helper()
	return start(t, j).advance(1).picture()
}

// start builds and plans a job, without running a frame.
func start(t *testing.T, j job) *session {
	t.Helper()
	c := cmp.Or(j.context, device(t))
	src, err := kernels.Load(j.kernel)
	if j.text != "" {
		options := source.Options{Defines: j.defines, Headers: kernels.Headers, Unguarded: j.mode != guarded}
		src, err = options.LoadText("test.cl", j.text)
		testkit.Must(t, err)
		src.Function = j.kernel
	}
	testkit.Must(t, err)
	program, err := j.build(c, src)
	testkit.Must(t, err)

	s := &session{t: t, context: c, program: program, values: plan.Values{
		Frame: -1, DT: 1.0 / fps, Period: 1.0 / fps, Mouse: j.mouse, Controls: make([][][]float64, 1),
	}}
	s.node, err = binding.Bind(src.Name(), program.Kernels, j.kernel)
	testkit.Must(t, err)
	data := s.applySettings(j.settings)

	request := plan.Request{
		Nodes:            []plan.Node{{Node: s.node, Data: data}},
		Targets:          []plan.Target{{Format: pixel.RGBA32F}},
		Size:             j.size,
		Default:          pixel.Size{W: 64, H: 48},
		Format:           pixel.RGBA32F,
		AllowUnusedFiles: true,
		Device:           c.Limits(),
	}
	for _, in := range j.inputs {
		request.Files = append(request.Files, plan.File{Layout: plan.Layout{Size: in.Size, Format: in.Format}})
	}
	s.load = func() { s.prepare(request, j) }
	s.load()
	return s
}

// prepare makes the plan for the current controls, and creates its memory and runners. Any warning fails the test.
func (s *session) prepare(request plan.Request, j job) {
	t := s.t
	c := s.context
	t.Helper()
	s.variant = s.node.For(s.values.Controls[0])
	s.memory = nil
	s.stages = nil
	request.Nodes[0].Node = s.variant
	request.Nodes[0].Shape = plan.Shape{}
	if s.variant.Passes[0].Kernel.RequiredGroup == [2]int{} {
		request.Nodes[0].Shape.Local = j.local
	}

	var err error
	s.plan, err = plan.Make(request)
	testkit.Must(t, err)
	if warnings := slices.Concat(s.program.Warnings, s.node.Warnings, s.plan.Warnings); len(warnings) > 0 {
		t.Errorf("warnings: %q", warnings)
	}

	s.allocate(j.inputs)
	for _, stage := range s.plan.Stages {
		runner, err := c.NewRunner(stage.Steps, func(node int) (*compute.Program, error) {
			if node <= plan.Converter {
				return job{}.build(c, compute.Converter(s.plan.Conversions[plan.Converter-node]))
			}
			return s.program, nil
		})
		testkit.Must(t, err)
		t.Cleanup(runner.Close)
		runner.Check = j.mode == checked
		runner.KeepCheckedResults = true
		runner.OnFinding = j.onFinding
		if j.onFinding == nil {
			runner.OnFinding = func(f kernelcheck.Finding) { t.Errorf("%v: %v", j.mode, f) }
		}
		s.stages = append(s.stages, runner)
	}
}

// applySettings sets the controls to their defaults or to the given values, and returns the values of the options.
func (s *session) applySettings(values settings) (data []binding.OptionValue) {
	s.t.Helper()
	for _, c := range s.node.Controls {
		s.values.Controls[0] = append(s.values.Controls[0], c.Default)
	}
	for _, o := range s.node.Options {
		data = append(data, *cmp.Or(o.Default, new(binding.OptionValue)))
	}

	for name, text := range values {
		i := slices.IndexFunc(s.node.Options, func(o binding.Option) bool { return o.Param.Name == name })
		if i < 0 {
			s.setControl(name, text)
			continue
		}
		var err error
		data[i], err = s.node.Options[i].Parse(text, "")
		testkit.Must(s.t, err)
	}
	return data
}

// control returns a pointer to a control's values. A test may store values there that --set would refuse.
func (s *session) control(name string) *[]float64 {
	s.t.Helper()
	return &s.values.Controls[0][s.controlIndex(name)]
}

func (s *session) controlIndex(name string) int {
	s.t.Helper()
	i := slices.IndexFunc(s.node.Controls, func(c binding.Control) bool { return c.Name == name })
	if i < 0 {
		s.t.Fatalf("%s has no control %s", s.node.Name, name)
	}
	return i
}

// setControl sets a control from text, as --set does.
func (s *session) setControl(name, text string) {
	s.t.Helper()
	values, err := s.node.Controls[s.controlIndex(name)].Parse(text)
	testkit.Must(s.t, err)
	*s.control(name) = values
}

func (s *session) allocate(inputs []*pixel.Image) {
	c := s.context
	for _, r := range s.plan.Resources {
		mem, err := c.Allocate(r.Layout, cl.ReadWrite)
		testkit.Must(s.t, err)
		m := compute.Adopt(mem, r.Layout, nil)
		s.t.Cleanup(m.Close)
		s.memory = append(s.memory, m)
		switch r.Lifetime {
		case plan.Input:
			testkit.Must(s.t, c.Write(m, inputs[r.Input].Pix))
		case plan.List:
			testkit.Must(s.t, c.Write(m, s.plan.Lists[r.Input]))
		default:
		}
	}
}

// advance runs the next frames.
func (s *session) advance(frames int) *session {
	s.t.Helper()
	for range frames {
		for _, pair := range s.plan.Swaps {
			s.memory[pair[0]], s.memory[pair[1]] = s.memory[pair[1]], s.memory[pair[0]]
		}
		s.values.Frame++
		s.values.Time = float64(s.values.Frame) / fps
		s.rerun()
	}
	return s
}

// rerun runs the current frame again, as the window does when a control changes.
func (s *session) rerun() *session {
	s.t.Helper()
	if s.node.For(s.values.Controls[0]) != s.variant {
		s.load()
	}
	for _, runner := range s.stages {
		testkit.Must(s.t, runner.RunToEnd(s.memory, &s.values))
	}
	return s
}

func (s *session) read(resource int) *pixel.Image {
	s.t.Helper()
	layout := s.plan.Resources[resource].Layout
	format := cmp.Or(layout.Format, pixel.RGBA32F)
	m := &pixel.Image{Size: layout.Size, Format: format, Pix: make([]byte, layout.Bytes())}
	testkit.Must(s.t, s.context.Read(s.memory[resource], 0, m.Pix))
	return m
}

// picture returns the node's first output.
func (s *session) picture() *pixel.Image { return s.read(s.plan.Result) }

// feedback returns what this frame wrote to the node's nth feedback buffer, counting from 0.
func (s *session) feedback(n int) *pixel.Image { return s.read(s.plan.Swaps[n][0]) }

// state returns a persistent buffer as a picture, with one pixel for each float4.
func (s *session) state(name string) *pixel.Image {
	s.t.Helper()
	memoryName := plan.MemoryName(s.node.Name, 0, name)
	i := slices.IndexFunc(s.plan.Resources, func(r plan.Resource) bool { return r.Name == memoryName })
	if i < 0 {
		s.t.Fatalf("%s has no buffer %s", s.node.Name, name)
	}
	return s.read(i)
}

// newImage returns a float picture whose pixels are given by a function.
func newImage(w, h int, at func(x, y int) [4]float32) *pixel.Image {
	m := pixel.NewImage(pixel.Size{W: w, H: h}, pixel.RGBA32F)
	for y := range h {
		for x := range w {
			m.Set(x, y, at(x, y))
		}
	}
	return m
}

// randomImage returns a picture with random values from 0 to 1 in every channel.
func randomImage(w, h int, seed uint64) *pixel.Image {
	r := rand.New(rand.NewPCG(seed, 1))
	return newImage(w, h, func(int, int) [4]float32 {
		return [4]float32{r.Float32(), r.Float32(), r.Float32(), r.Float32()}
	})
}

// clampedAt returns a pixel of a picture whose edges are clamped.
func clampedAt(m *pixel.Image, x, y int) (c [4]float64) {
	for i, v := range m.At(min(max(x, 0), m.Size.W-1), min(max(y, 0), m.Size.H-1)) {
		c[i] = float64(v)
	}
	return c
}

// expect fails the test at the first pixel that differs from the reference by more than the tolerance.
func expect(t *testing.T, got *pixel.Image, tolerance float32, want func(x, y int) [4]float64) {
	t.Helper()
	testkit.Must(t, testkit.Compare(got, tolerance, func(x, y int) [4]float32 {
		c := want(x, y)
		return [4]float32{float32(c[0]), float32(c[1]), float32(c[2]), float32(c[3])}
	}))
}
