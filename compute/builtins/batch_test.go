package builtins_test

import (
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/testkit"
)

// Only a plan for a GPU has batches, so this test plans for a GPU on any device.
func TestFunctionInBatchesMakesEveryPixel(t *testing.T) {
	in := pixel.Pattern(pixel.Size{W: 131, H: 9}, pixel.RGBA8, 1)
	j := job{kernel: "invert", inputs: []*pixel.Image{in}}
	s := start(t, j)
	request := plan.Request{
		Nodes:   []plan.Node{{Node: s.node}},
		Files:   []plan.File{{Layout: plan.Layout{Size: in.Size, Format: in.Format}}},
		Targets: []plan.Target{{Format: in.Format}},
		Format:  in.Format,
		Device:  s.context.Limits(),
	}
	request.Device.GPU = true
	planned, err := plan.Make(request)
	testkit.Must(t, err)
	if len(planned.Fusions) != 1 || planned.Fusions[0].Batch < 2 {
		t.Fatalf("the fusions are %+v", planned.Fusions)
	}

	fusion := planned.Fusions[0]
	link := perpixel.FusedFunction{Source: s.program.Source, Kernel: s.node.Passes[0].Kernel}
	s.program, err = j.build(s.context, perpixel.Fuse(fusion.Kernel, []perpixel.FusedFunction{link}, fusion.Batch))
	testkit.Must(t, err)
	s.prepare(request, j)
	expect(t, s.advance(1).picture(), 1e-6, func(x, y int) [4]float64 {
		c := clampedAt(in, x, y)
		return [4]float64{1 - c[0], 1 - c[1], 1 - c[2], c[3]}
	})
}
