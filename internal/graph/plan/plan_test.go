package plan

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var kernels = kerneltest.Kernels(source.FromText("k.cl", `
kernel void filter(read_only image2d_t src, write_only image2d_t dst) { get_global_id(1); }
// @checks_bounds
kernel void careful(read_only image2d_t src, write_only image2d_t dst) { get_global_id(1); }
kernel void bytes(global const uchar4 *in, global uchar4 *out) { get_global_id(0); }
kernel void grey(global const uchar *in, global uchar *out) { get_global_id(0); }
kernel void rows(read_only image2d_t src, write_only image2d_t dst, local float *row) { get_local_id(0); get_global_id(1); }
kernel void scene(global float4 *pos) { get_global_id(0); }
`))

func request(t *testing.T, chain string) Request {
	t.Helper()
	size := pixel.Size{W: 37, H: 19}
	r := Request{
		Files: []File{{Layout: Layout{Size: size, Format: pixel.RGBA8}}}, Size: size, Format: pixel.RGBA32F,
		Device: Device{
			Name: "a GPU", GPU: true, Formats: []pixel.Format{pixel.RGBA8, pixel.RGBA16F, pixel.RGBA32F}, MaxImage: pixel.Size{W: 100, H: 100},
			MaxBytes: 1 << 20, MaxItems: [3]int{1024, 64}, LocalBytes: 48 << 10, ConstantBytes: 64 << 10,
		},
	}
	for i, name := range strings.Fields(chain) {
		node, err := binding.Bind("k.cl", kernels, name)
		testkit.Must(t, err)
		node.Passes[0].Kernel.MaxGroup = 256
		r.Nodes = append(r.Nodes, Node{Node: node, ID: i, Data: make([]binding.OptionValue, len(node.Options))})
	}
	r.Targets = []Target{{Wire: Wire{Node: len(r.Nodes) - 1}, Format: pixel.RGBA8}}
	return r
}

func mustMake(t *testing.T, r Request) *Plan {
	t.Helper()
	p, err := Make(r)
	testkit.Must(t, err)
	return p
}

// outline returns the plan's kernel names in order, with a bar after each stage.
func outline(p *Plan) string {
	var words []string
	for _, stage := range p.Stages {
		for _, step := range stage.Steps {
			if step.Kernel != "" {
				words = append(words, step.Kernel)
			}
		}
		words = append(words, "|")
	}
	return strings.Join(words, " ")
}

func launches(p *Plan) []Step {
	return slices.DeleteFunc(slices.Clone(p.Stages[0].Steps), func(s Step) bool { return s.Kernel == "" || s.Node < 0 })
}

func TestStepsAndStages(t *testing.T) {
	for chain, want := range map[string]string{
		"filter":             "filter |",
		"bytes bytes filter": "image_to_bytes bytes bytes bytes_to_image filter |",
		"scene filter":       "scene | filter |",
	} {
		if got := outline(mustMake(t, request(t, chain))); got != want {
			t.Errorf("%s became %s", chain, got)
		}
	}
}

func TestLongChainReusesTwoPicturesAndSharesItsEnds(t *testing.T) {
	p := mustMake(t, request(t, strings.Repeat("filter ", 9)))
	if len(p.Resources) != 4 || len(p.Stages) != 1 || len(p.Stages[0].Shared) != 2 {
		t.Errorf("%+v", p.Resources)
	}
}

func TestMissingFormatIsWidened(t *testing.T) {
	r := request(t, "filter filter")
	r.Format = pixel.Format{Channels: 2, Type: pixel.Half}
	p := mustMake(t, r)
	if outline(p) != "filter image_to_image filter |" || slices.ContainsFunc(p.Resources, func(r Resource) bool { return r.Lifetime == Scratch && r.Layout.Format != pixel.RGBA16F }) {
		t.Errorf("%s %+v", outline(p), p.Resources)
	}
}

func TestOnlyAKernelThatChecksBoundsIsRoundedUp(t *testing.T) {
	steps := launches(mustMake(t, request(t, "filter careful")))
	if steps[0].Global != (Extent{37, 19}) || steps[0].Local != (Extent{}) || steps[1].Global != (Extent{64, 24}) {
		t.Errorf("%+v", steps)
	}
}

func TestOneChannelBufferHasRoomForFour(t *testing.T) {
	for _, r := range mustMake(t, request(t, "grey")).Resources {
		if r.Layout.Bytes() != 37*19*4 {
			t.Errorf("%+v", r)
		}
	}
}

func TestRequiredGroupPastTheDevicesLimit(t *testing.T) {
	r := request(t, "careful")
	r.Nodes[0].Passes[0].Kernel.RequiredGroup = [2]int{32, 16}
	_, err := Make(r)
	testkit.WantError(t, err, "k.cl:4", "32x16", "256")
}

func TestShapesThatCannotLaunchAreExplained(t *testing.T) {
	for _, c := range []struct {
		kernel string
		shape  Shape
		words  []string
	}{
		{"filter", Shape{Local: Extent{37, 2}}, []string{"k.cl:2", "19 = 9 x 2 + 1", "--global 37x20"}},
		{"careful", Shape{Local: Extent{1, 128}}, []string{"64 along y"}},
		{"careful", Shape{Local: Extent{8, 8}, Global: Extent{9, 8}}, []string{"9 = 1 x 8 + 1"}},
		{"bytes", Shape{Local: Extent{64}}, []string{"703 = 10 x 64 + 63", "--global 704 "}},
		{"bytes", Shape{Local: Extent{8, 8}}, []string{"--local 64"}},
		{"filter", Shape{Local: Extent{4, 4}, Groups: Extent{2, 2}, Global: Extent{8, 12}}, []string{"8x8", "8x12"}},
		{"filter", Shape{Groups: Extent{3, 2}, Global: Extent{8, 8}}, []string{"does not divide"}},
		{"filter", Shape{Global: Extent{1 << 30, 1 << 30}}, []string{"limit"}},
	} {
		r := request(t, c.kernel)
		r.Nodes[0].Shape = c.shape
		_, err := Make(r)
		testkit.WantError(t, err, c.words...)
	}
}

func TestKernelWithOneLocalDimensionGetsARow(t *testing.T) {
	r := request(t, "rows")
	r.Size = pixel.Size{W: 40, H: 20}
	if p := mustMake(t, r); launches(p)[0].Local != (Extent{40, 1}) || len(p.Warnings) != 1 {
		t.Errorf("%v %v", launches(p)[0].Local, p.Warnings)
	}
}

func TestExtents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, err := ParseExtent(rapid.StringMatching(`[-0-9x X,]{0,7}`).Draw(t, "text"))
		if back, _ := ParseExtent(e.String()); err == nil && (e[0] < 1 || e[1] < 0 || back != e) {
			t.Fatal(e, back)
		}
	})
}

func TestPlanIsPlainData(t *testing.T) {
	p := mustMake(t, request(t, "scene bytes careful"))
	back := new(Plan)
	text, err := json.Marshal(p)
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(text, back))
	if diff := cmp.Diff(p, back); diff != "" {
		t.Error(diff)
	}
}

func TestLimits(t *testing.T) {
	r := request(t, "filter")
	r.Size.W = 101
	_, err := Make(r)
	testkit.WantError(t, err, "101x19", "a GPU", "--size")
}
