package plan

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

var fusableKernels = func() []signature.Kernel {
	kernels := kerneltest.Kernels(source.FromText("k.cl", `
#define PICTURES read_only image2d_t src, write_only image2d_t dst
// @fuses reads writes @writes_all
kernel void both(PICTURES) { get_global_id(1); }
// @fuses reads writes
kernel void sparse(PICTURES) { get_global_id(1); }
// @writes_all
kernel void neither(PICTURES) { get_global_id(1); }
// @fuses reads @then second @writes_all
kernel void first(PICTURES) { get_global_id(1); }
// @fuses writes @writes_all
kernel void second(PICTURES) { get_global_id(1); }
// @fuses reads @then again @writes_all
kernel void twice(read_only image2d_t photo, write_only image2d_t dst) { get_global_id(1); }
// @writes_all
kernel void again(PICTURES,
                  read_only image2d_t photo) // @bind earlier
{ get_global_id(1); }
// @group_tile 12x5 @writes_all
__attribute__((reqd_work_group_size(16, 2, 1))) kernel void grouped(PICTURES) { get_local_id(0); }
`))
	functions := source.FromText("f.cl", `
float4 gain(float4 c, float by) { return c * by; }
float4 shade(float4 c, float2 uv) { return c * uv.x; }
float4 loop(float4 c) { for (int i = 0; i < 3; i++) c *= c; return c; }
float4 wide(float4 c, int width) { return c * width; }
float4 heavy(float4 c) { return c`+strings.Repeat(" * c", maxOperationsInReads+1)+`; }`)
	for _, functions.Function = range []string{"gain", "shade", "loop", "wide", "heavy"} {
		kernels = append(kernels, kerneltest.Kernels(functions)...)
	}
	for i := range kernels {
		kernels[i].MaxGroup = 256
		if kernels[i].Name == "grouped" {
			kernels[i].RequiredGroup = [2]int{16, 2}
		}
	}
	return kernels
}()

// fusableRequest returns a request for a chain of fusableKernels, from floats to floats.
func fusableRequest(t *testing.T, chain string) Request {
	t.Helper()
	r := request(t, "")
	r.Files[0].Layout.Format = pixel.RGBA32F
	for i, name := range strings.Fields(chain) {
		node, err := binding.Bind("k.cl", fusableKernels, name)
		testkit.Must(t, err)
		if len(node.Warnings) > 0 {
			t.Fatal(node.Warnings)
		}
		r.Nodes = append(r.Nodes, Node{Node: node, ID: i})
	}
	r.Targets = []Target{{Wire: Wire{Node: len(r.Nodes) - 1}, Format: pixel.RGBA32F}}
	return r
}

func expectLaunches(t *testing.T, r Request, want string) {
	t.Helper()
	var names []string
	for _, step := range launches(mustMake(t, r)) {
		names = append(names, step.Kernel)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the launches are %q, want %q", got, want)
	}
}

func TestFunctionsGoIntoTheFiltersThatCanTakeThem(t *testing.T) {
	for chain, want := range map[string]string{
		"gain gain both shade gain": "fused_gain_gain_both_shade_gain",
		"both gain both":            "fused_both_gain both",
		"gain first gain":           "fused_gain_first_gain_first fused_gain_first_gain_second",
		"gain neither gain":         "gain neither gain",
		"gain sparse gain":          "fused_gain_sparse gain",
		"gain twice gain":           "gain twice again gain",
		"shade both":                "shade both",
		"heavy both heavy":          "heavy fused_both_heavy",
		"loop both loop":            "loop both loop",
		"wide both wide":            "wide both wide",
	} {
		t.Run(chain, func(t *testing.T) { expectLaunches(t, fusableRequest(t, chain), want) })
	}
}

func TestOnlyPicturesThatNeedNotExistAreFusedIntoAFilter(t *testing.T) {
	for name, c := range map[string]struct {
		change func(r *Request)
		want   string
	}{
		"in a window":     {func(r *Request) { r.Interactive = true }, "gain both gain"},
		"rounded":         {func(r *Request) { r.Nodes[0].Format = pixel.RGBA16F }, "gain fused_both_gain"},
		"repeated":        {func(r *Request) { r.Nodes[1].Repeat = 2 }, "gain both both gain"},
		"cropped":         {func(r *Request) { r.Size = pixel.Size{W: 9, H: 9} }, "gain fused_both_gain"},
		"resized":         {func(r *Request) { r.Nodes[1].Size = pixel.Size{W: 9, H: 9} }, "fused_gain_both_gain"},
		"cropped after":   {func(r *Request) { r.Nodes[2].Size = pixel.Size{W: 9, H: 9} }, "fused_gain_both gain"},
		"a second target": {func(r *Request) { r.Targets = append(r.Targets, Target{Wire: Wire{Node: 1}, Format: pixel.RGBA32F}) }, "fused_gain_both gain"},
	} {
		t.Run(name, func(t *testing.T) {
			r := fusableRequest(t, "gain both gain")
			c.change(&r)
			expectLaunches(t, r, c.want)
		})
	}
}

func TestFusedFilterTakesEachControlFromItsOwnNode(t *testing.T) {
	var nodes []int
	for _, arg := range launches(mustMake(t, fusableRequest(t, "gain both gain")))[0].Args {
		if arg.Source == FromControl {
			nodes = append(nodes, arg.Node)
		}
	}
	if len(nodes) != 2 || nodes[0] != 0 || nodes[1] != 2 {
		t.Errorf("the controls are those of the nodes %v", nodes)
	}
}

func TestOneFunctionTakesBatchesOnlyForNarrowPixelsOnAGPU(t *testing.T) {
	for name, c := range map[string]struct {
		format      pixel.Format
		gpu, window bool
		chain       string
		batches     bool
	}{
		"bytes":    {pixel.RGBA8, true, false, "gain", true},
		"floats":   {pixel.RGBA32F, true, false, "gain", false},
		"a CPU":    {pixel.RGBA8, false, false, "gain", false},
		"a window": {pixel.RGBA8, true, true, "gain", false},
		"a loop":   {pixel.RGBA8, true, false, "loop", false},
	} {
		r := fusableRequest(t, c.chain)
		r.Files[0].Layout.Format = c.format
		r.Targets[0].Format = c.format
		r.Device.GPU = c.gpu
		r.Interactive = c.window
		if fusions := mustMake(t, r).Fusions; (len(fusions) == 1 && fusions[0].Batch == pixelsPerBatch) != c.batches {
			t.Errorf("%s: the fusions are %+v", name, fusions)
		}
	}
}

func TestGroupTileLaunchesAWorkGroupForEachTile(t *testing.T) {
	step := launches(mustMake(t, fusableRequest(t, "grouped")))[0]
	if step.Global != (Extent{4 * 16, 4 * 2}) || step.Local != (Extent{16, 2}) {
		t.Errorf("37x19 pixels get %v work-items in groups of %v", step.Global, step.Local)
	}
}
