package app

import (
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestDragInTheWindow(t *testing.T) {
	p, _ := openFlat(t, ", float4 drag /* @bind drag */", "100 + 10 * floor(drag.x) + trunc(drag.z)")
	p.waitForRed(100)
	moveTo := func(column float64, down bool) {
		p.do(func(v *Viewer) {
			at := v.Viewport.Placement()
			v.Navigator.SetMouse(at.X+(column+0.5)*at.Zoom, at.Y, down)
		})
	}
	moveTo(2, true)
	p.waitForRed(122)
	moveTo(5, true)
	p.waitForRed(152)
	moveTo(7, false)
	moveTo(8, false)
	p.waitForRed(148)
	p.do(func(v *Viewer) {
		if mouse := v.Player.PipelineAsShown().Mouse; int(mouse[0]) != 5 || mouse[2] != 0 {
			t.Errorf("a pipeline gets the mouse %v", mouse)
		}
	})
}

func TestPictureOptionIsChosenAndSaved(t *testing.T) {
	for name, text := range map[string]string{
		"my.cl":   flatKernel(", read_only image2d_t noise /* @bind picture */", "1 + 255 * read_imagef(noise, (int2)0).x"),
		"my.comp": flatShader("\nuniform sampler2D noise; // @bind picture", "1 + 255 * texelFetch(noise, ivec2(0), 0).x"),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testkit.Write(t, dir, "level.h", "")
			p := openWindow(t, workspace.Pipeline{Kernels: []string{testkit.Write(t, dir, name, text)}, Size: oddSize})
			p.waitForRed(1)
			for _, level := range []byte{40, 60} {
				grey := writeGrey(t, dir+"/my grey.png", level)
				p.do(func(v *Viewer) { v.Graph.SetOption(v.Document.Nodes[0], 0, grey) })
				p.waitForRed(level + 1)
			}
			p.do(func(v *Viewer) { v.Saver.SavePipeline(dir + "/p.toml") })
			expectInFile(t, dir+"/p.toml", `"@my grey.png"`)
		})
	}
}

// The last pass shows the sum of the previous frame, and the width of that picture.
func TestPersistentPassInTheWindow(t *testing.T) {
	const kernels = `typedef struct { int of[40]; } Steps;
// @then show @size ($side)
kernel void count(read_only image2d_t past /* @bind previous:sum */, write_only image2d_t sum,
	Steps steps /* @bind control @default 10 */, int side /* @default 2 */) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(sum, p, read_imagef(past, p) + steps.of[39]);
}
kernel void show(read_only image2d_t past /* @bind previous:sum */, write_only image2d_t dst, int width /* @bind width:past */) {
	write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (read_imagef(past, (int2)0) + width + EXTRA) / 255);
}`
	dir := t.TempDir()
	path := testkit.Write(t, dir, "count.cl", "#define EXTRA 0\n"+kernels)
	p := openWindow(t, workspace.Pipeline{Kernels: []string{path}, Size: oddSize})
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.waitUntilIdle()
	p.waitForRed(2)
	p.do(func(v *Viewer) {
		v.Player.Step()
		v.Player.Step()
	})
	p.waitForRed(22)

	testkit.Write(t, dir, "count.cl", "#define EXTRA 1\n"+kernels)
	p.waitForRed(23) // The frame runs again in a new plan, from the same past.
	p.do(func(v *Viewer) { v.Player.Step() })
	p.waitForRed(33)

	p.do(func(v *Viewer) {
		v.Graph.SetControl(v.Document.Nodes[0], 1, []float64{4})
		v.Player.Rewind()
	})
	p.waitForRed(5)
}

// OpenCL zeroes the buffer, in the worker, and GL then adds to it.
func TestStateBufferOfAShaderInTheWindow(t *testing.T) {
	p := openKernel(t, "my.comp", `#version 430
layout(local_size_x = 1) in;
writeonly uniform image2D dst;
layout(std430, binding = 0) buffer State { uint sum[]; }; // @bind state,count=1
void main() { imageStore(dst, ivec2(gl_GlobalInvocationID.xy), vec4(atomicAdd(sum[0], 10u) + 1) / 255); }`, pixel.Size{W: 1, H: 1})
	for range 2 {
		p.do(func(v *Viewer) {
			v.Player.Play(false)
			v.Player.Rewind()
		})
		p.waitUntilIdle()
		p.waitForRed(1)
		p.do(func(v *Viewer) {
			v.Player.Step()
			v.Player.Step()
		})
		p.waitForRed(21)
	}
}
