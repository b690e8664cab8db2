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

var graphShaders = func() []signature.Kernel {
	kernels := kerneltest.Kernels(source.FromText("s.comp", `
kernel void glow(write_only image2d_t dst, int frame) {}
kernel void shade(read_only image2d_t a, write_only image2d_t dst, float gain) {}
kernel void split(read_only image2d_t a, read_only image2d_t b, write_only image2d_t dst, write_only image2d_t more) {}
kernel void touch(read_write image2d_t a, float gain) {}
`))
	for i := range kernels {
		k := &kernels[i]
		k.Language = source.GLSL
		k.Dims = 2
		k.RequiredGroup = [2]int{2, 2}
		k.MaxGroup = 4
	}
	kernels[1].Params[1].Format = pixel.RGBA8
	kernels[3].Params[0].Buffered = false // Only in OpenCL C does a buffer stand in for a read_write image.
	return kernels
}()

// simulateShader is simulate for a dispatch. It also checks that GL has all the dispatch's pictures.
func simulateShader(t *rapid.T, p *Plan, d Dispatch, memory []int, m frameInputs) {
	parts := []int{d.Node}
	var writes []int
	for i, a := range d.Args {
		start := d.Starts[i]
		switch {
		case a.Source == FromControl:
			parts = append(parts, m.gains[d.Node])
		case a.Source == FromFrame:
			parts = append(parts, m.frame)
		case a.Type.Pointer && a.Uninitialized:
		case start != none:
			parts = append(parts, memory[start])
			if !p.Resources[start].UsedByShader {
				t.Fatalf("%s starts from memory that GL lacks", d.Kernel)
			}
		}
		if a.Written() {
			writes = append(writes, a.Index)
		}
	}
	for port, resource := range writes {
		r := p.Resources[resource]
		readers := len(slices.DeleteFunc(slices.Clone(d.Starts), func(start int) bool { return start != resource }))
		unshared := isTexture(r.Layout) && readers == 0 || r.Layout.Storage == Buffer && readers == 1
		if !r.GL || !unshared {
			t.Fatalf("%s cannot write %+v", d.Kernel, r)
		}
		memory[resource] = digest(append(parts, port)...)
	}
}

func TestAnyPlanWithShadersMatchesTheReference(t *testing.T) {
	for range 10 {
		rapid.Check(t, func(t *rapid.T) {
			r := drawGraph(t, slices.Concat(graphShaders, graphKernels, graphShaders, graphFunctions))
			r.Device.MaxItems = [3]int{2, 2}
			checkGraph(t, r)
		})
	}
}

func TestShadersWorkOnTheKernelsOwnMemory(t *testing.T) {
	size := pixel.Size{W: 4, H: 4}
	r := Request{
		Files: []File{{Layout: Layout{Size: size, Format: pixel.RGBA8}}}, Format: pixel.RGBA32F, Targets: []Target{{Wire: Wire{Node: 4}, Format: pixel.RGBA8}},
		Device: Device{Formats: []pixel.Format{pixel.RGBA8, pixel.RGBA32F}, MaxImage: size, MaxBytes: 1 << 20, MaxItems: [3]int{2, 2}},
	}
	for _, name := range []string{"shade", "filter", "shade", "shade", "filter"} {
		bound, err := binding.Bind("g", slices.Concat(graphKernels, graphShaders), name)
		testkit.Must(t, err)
		r.Nodes = append(r.Nodes, Node{Node: bound})
	}
	p, err := Make(r)
	testkit.Must(t, err)
	var shaders []int
	for _, stage := range p.Stages {
		shaders = append(shaders, len(stage.Shaders))
	}
	if len(p.Conversions) > 0 || !slices.Equal(shaders, []int{1, 2, 0}) || p.Resources[0].CL {
		t.Errorf("there are %d conversions, and by stage %v shaders, in\n%+v", len(p.Conversions), shaders, p)
	}
}

// OpenCL may see a shared RGBA8 image as BGRA, and copies only between images of one format.
func TestAnImageSharedWithAShaderIsConvertedAndNotCopied(t *testing.T) {
	r := request(t, "filter filter")
	split, err := binding.Bind("g", graphShaders, "split")
	testkit.Must(t, err)
	r.Nodes[1].Wires = []Wire{{Node: 0, Previous: true}}
	r.Nodes = append(r.Nodes, Node{Node: split, ID: 2, Wires: []Wire{{Node: 0}, {Node: 1}}})
	r.Format = pixel.RGBA8
	r.Size = pixel.Size{W: 4, H: 4}
	r.Targets[0].Wire.Node = 2
	p := mustMake(t, r)
	for _, step := range p.Stages[0].Steps {
		if step.Copy != nil && (p.Resources[step.Copy[0]].GL || p.Resources[step.Copy[1]].GL) {
			t.Errorf("%s is copied to %s", p.Resources[step.Copy[0]].Name, p.Resources[step.Copy[1]].Name)
		}
	}
}
