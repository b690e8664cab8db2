package plan

import (
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestScratchHasAnElementForEachVertex(t *testing.T) {
	const text = "// @count 5000\nkernel void k(global float4 *pos, global int *spare /* @bind scratch */) {}"
	node, err := binding.Bind("k.cl", kerneltest.Kernels(source.FromText("k.cl", text)), "")
	testkit.Must(t, err)
	r := request(t, "filter")
	r.Nodes[0].Node = node
	p := mustMake(t, r)
	steps := p.Stages[0].Steps
	if got := p.Resources[steps[len(steps)-1].Args[1].Index].Layout.Bytes(); got < 4*5000 {
		t.Errorf("%d bytes", got)
	}
}
