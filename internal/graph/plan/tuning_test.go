package plan

import (
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestOnlyKernelsThatIgnoreTheirWorkGroupAreTuned(t *testing.T) {
	for _, c := range []struct {
		before, body string
		local        Extent
		want         Tuning
	}{
		{want: Tuning{Items: Extent{37, 19}}},
		{before: "// @checks_bounds\n", want: Tuning{Items: Extent{37, 19}, RoundsUp: true}},
		{before: "// @tile 4x2\n", want: Tuning{Items: Extent{10, 10}, RoundsUp: true}},
		{before: "// @checks_bounds\n", local: Extent{8, 8}},
		{before: "#define WHERE get_group_id(0)\n", body: "WHERE;"},
		{body: "get_local_size(0);"},
		{body: "barrier(0);"},
		{body: "atomic_inc(0);"},
		{body: `printf("twice");`},
	} {
		text := c.before + "kernel void k(read_only image2d_t src, write_only image2d_t dst) { get_global_id(1); " + c.body + " }"
		node, err := binding.Bind("k.cl", kerneltest.Kernels(source.FromText("k.cl", text)), "")
		testkit.Must(t, err)
		r := request(t, "filter")
		node.Passes[0].Kernel.MaxGroup = 256
		r.Nodes[0].Node = node
		r.Nodes[0].Shape.Local = c.local
		if steps := mustMake(t, r).Stages[0].Steps; steps[len(steps)-1].Tuning != c.want {
			t.Errorf("%s\nhas %+v, want %+v", text, steps[len(steps)-1].Tuning, c.want)
		}
	}
}
