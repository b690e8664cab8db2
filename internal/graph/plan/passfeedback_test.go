package plan

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

// laterPassPrefix starts the name of a kernel that cannot start a node.
const laterPassPrefix = "then_"

// persistentKernels read the previous frame of an earlier pass, of their own and of a later pass. No pass of a frame
// reads unread.
var persistentKernels = kerneltest.Kernels(source.FromText("p.cl", `
// @then then_mix @size ($WIDTH / 2) (1)
kernel void persist(read_only image2d_t src, read_only image2d_t own /* @bind previous:small,seed=zero */,
    read_only image2d_t later /* @bind previous:unread,seed=zero */, write_only image2d_t small /* @format rgba8 */, float gain) {}
// @then then_show @repeat 2
kernel void then_mix(read_only image2d_t before, read_only image2d_t src /* @bind earlier */,
    read_only image2d_t past /* @bind previous:small,seed=zero */, write_only image2d_t mixed, write_only image2d_t unread) {}
kernel void then_show(read_only image2d_t small /* @bind earlier */, read_only image2d_t src /* @bind earlier */,
    read_only image2d_t past /* @bind previous:mixed */, read_only image2d_t second /* @bind input:2 */, write_only image2d_t dst) {}
`))

// asShaders returns kernels as GL would run them, under other names.
func asShaders(kernels []signature.Kernel) []signature.Kernel {
	kernels = slices.Clone(kernels)
	for i := range kernels {
		k := &kernels[i]
		k.Name += "_gl"
		k.Language = source.GLSL
		k.Fragment = true
		if then, ok := k.Notes.Tag("then"); ok {
			then.Text += "_gl"
			k.Notes.Tags = append(slices.Clip(k.Notes.Tags), then)
		}
	}
	return kernels
}

// The kernels of graphKernels that have pointers become shaders with storage buffers.
func TestAnyPlanWithPersistentPassesMatchesTheReference(t *testing.T) {
	inOpenCL := slices.Concat(persistentKernels, graphKernels)
	for range 10 {
		rapid.Check(t, func(t *rapid.T) { checkGraph(t, drawGraph(t, slices.Concat(inOpenCL, asShaders(inOpenCL)))) })
	}
}

func requestFor(t *testing.T, kernels []signature.Kernel) Request {
	t.Helper()
	node, err := binding.Bind("p.cl", kernels, "")
	testkit.Must(t, err)
	r := request(t, "filter")
	r.Nodes[0] = Node{Node: node, Wires: slices.Repeat([]Wire{{Node: FromFile}}, node.Inputs()), Data: make([]binding.OptionValue, len(node.Options))}
	return r
}

func TestPassesShareOneDoubleBufferOfTheWritersSizeAndFormat(t *testing.T) {
	p := mustMake(t, requestFor(t, persistentKernels))
	var got []Layout
	for _, pair := range p.Swaps {
		got = append(got, p.Resources[pair[0]].Layout)
	}
	whole := Layout{Size: pixel.Size{W: 37, H: 19}, Format: pixel.RGBA32F}
	if want := []Layout{{Size: pixel.Size{W: 18, H: 1}, Format: pixel.RGBA8}, whole, whole}; !slices.Equal(got, want) {
		t.Errorf("the double buffers are %+v", got)
	}
	if got := outline(p); got != "persist then_mix then_mix then_show |" || !p.Stateful {
		t.Errorf("the plan is %s, and Stateful is %v", got, p.Stateful)
	}
}

func TestNoHandoverComesBetweenAShadersPasses(t *testing.T) {
	p := mustMake(t, requestFor(t, asShaders(persistentKernels)))
	var got [][5]int
	for _, d := range p.Stages[0].Shaders {
		got = append(got, [5]int{d.Pass, d.Global[0], d.Global[1], d.Local[0], d.Local[1]})
	}
	if want := [][5]int{{0, 18, 1}, {1, 37, 19}, {1, 37, 19}, {2, 37, 19}}; !slices.Equal(got, want) || len(p.Stages) != 2 {
		t.Errorf("%d stages, and the first has the passes and sizes %v", len(p.Stages), got)
	}
}

func TestAFragmentShaderTakesNoLaunchFlags(t *testing.T) {
	r := requestFor(t, asShaders(persistentKernels))
	r.Nodes[0].Shape.Local = Extent{1, 1}
	_, err := Make(r)
	testkit.WantError(t, err, "p.cl:3", "fragment shader", "--local")
}

func TestAShadersBuffersAndPicturesAreGLs(t *testing.T) {
	r := requestFor(t, asShaders(kerneltest.Kernels(source.FromText("p.cl", `
kernel void k(global float4 *out, global int *bins /* @bind state,count=10 */, global int *spare /* @bind scratch,count=3 */,
    global const float *taps /* @bind list */, read_only image2d_t noise /* @bind picture */, sampler_t s,
    int a /* @bind bytes:out */, int b /* @bind bytes:bins */, int c /* @bind bytes:spare */, int d /* @bind bytes:taps */) {}`))))
	r.Nodes[0].Data[0] = binding.OptionValue{Bytes: make([]byte, 8), Count: 2}
	p := mustMake(t, r)
	args := p.Stages[0].Shaders[0].Args
	for i, arg := range args[:5] {
		if r := p.Resources[arg.Index]; !r.GL || !r.UsedByShader || (r.Layout.Storage == Buffer) != (i < 4) {
			t.Errorf("%s is %+v", arg.Name, r)
		}
	}
	if got := []int{args[6].Index, args[7].Index, args[8].Index, args[9].Index}; !slices.Equal(got, []int{37 * 19 * 16, 40, 12, 8}) || args[5].Source != FromSampler {
		t.Errorf("the byte counts are %v, and the sampler is %+v", got, args[5])
	}
}

func TestFeedsShaderTellsABufferFromAnImage(t *testing.T) {
	kernels := slices.Concat(kernels, kerneltest.Kernels(source.FromText("p.cl", `
kernel void toy(read_only image2d_t src, write_only image2d_t dst, int feeds /* @bind feeds_shader */) {}
kernel void trail(read_only image2d_t src /* @bind previous */, write_only image2d_t dst, int feeds /* @bind feeds_shader */) {}`)))
	r := request(t, "filter")
	r.Nodes = nil
	for _, name := range []string{"toy", "toy", "filter", "toy", "filter", "trail", "toy", "toy"} {
		node, err := binding.Bind("p.cl", kernels, name)
		testkit.Must(t, err)
		r.Nodes = append(r.Nodes, Node{Node: node})
	}
	r.Nodes[5].Seed = &Wire{Node: 4}
	r.Nodes[6].Wires = []Wire{{Node: FromFile}}
	r.Nodes[7].Wires = []Wire{{Node: 6, Previous: true}}
	r.Targets = []Target{{Wire: Wire{Node: 5}, Format: pixel.RGBA8}, {Wire: Wire{Node: 7}, Format: pixel.RGBA8}}

	var got []int
	for _, step := range launches(mustMake(t, r)) {
		if step.Kernel != "filter" {
			got = append(got, step.Args[2].Index)
		}
	}
	if want := []int{1, 0, 0, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFloatImageWithAnIntegerFormatNeedsAWhite(t *testing.T) {
	r := requestFor(t, kerneltest.Kernels(source.FromText("p.cl", `
kernel void k(read_only image2d_t src /* @format rgba16ui */, write_only image2d_t dst, int white /* @bind white */) {}`)))
	if got := launches(mustMake(t, r))[0].Args[2].Index; got != 255 {
		t.Errorf("white is %d for 8 bits", got)
	}

	r.Files[0].Samples = pixel.SamplesUint16
	_, err := Make(r)
	testkit.WantError(t, err, "p.cl:2", "--format rgba16ui", "--format rgba8")
	r.Format = pixel.Format{Channels: 4, Type: pixel.Uint16}
	if got := launches(mustMake(t, r))[0].Args[2].Index; got != 65535 {
		t.Errorf("white is %d for 16 bits", got)
	}
}
