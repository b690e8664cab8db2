package app

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/fixtures"
)

// flatShader is flatKernel as a compute shader. The red expression is on line 5.
func flatShader(uniforms, red string) string {
	return `#version 430
#include "level.h"
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) writeonly uniform image2D dst; ` + uniforms + `
void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(dst, p, vec4((` + red + `) / 255.0, 0, 0, 1)); }
`
}

func TestShaderReloadsAndIsEdited(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "level.h", "#define LEVEL 10\n")
	const gain = "uniform int gain = 2;"
	path := testkit.Write(t, dir, "my.comp", flatShader(gain, "oops"))
	p := openWindow(t, workspace.Pipeline{Kernels: []string{path}, Size: oddSize})
	p.waitForProblem(path + ":5:")
	p.waitForSummary(path + ":5:")
	testkit.Write(t, dir, "my.comp", flatShader(gain, "LEVEL * gain"))
	p.waitForRed(20)
	p.setControl(0, 3)
	p.waitForRed(30)
	testkit.Write(t, dir, "level.h", "#define LEVEL 20\n")
	p.waitForRed(60)

	p.do(func(v *Viewer) { v.Editor.Edit(v.Editor.Buffers()[0], flatShader(gain, "LEVEL * gian")) })
	p.waitForProblem(path + ":5:")
	p.waitForRed(60)
	p.do(func(v *Viewer) { v.Editor.Edit(v.Editor.Buffers()[0], flatShader(gain, "LEVEL * gain + 1")) })
	p.waitForRed(61)

	p.do(func(v *Viewer) {
		command, _ := v.Exporter.Command()
		words := strings.Fields(command)
		src, _, err := workspace.LoadKernel(words[slices.Index(words, "-k")+1], source.Options{})
		if err == nil {
			_, err = v.engine.Compile(src)
		}
		if err != nil || !strings.Contains(src.Text, "gain + 1") {
			t.Errorf("%s does not run the unsaved text: %v", command, err)
		}
		v.Saver.SaveSourceAs(v.Editor.Buffers()[0], dir+"/other.comp")
	})
	p.waitFor("it runs the new file", func(v *Viewer) bool { return v.Document.Nodes[0].Kernel.Name == "other" })
	p.waitUntilIdle()
	p.waitForRed(61)
}

// On a CPU device the kernels run in the worker process, so each picture is copied there and back around the shader.
func TestDroppedShadersJoinKernels(t *testing.T) {
	p, dir := openFlat(t, ", int gain", "LEVEL * gain")
	p.waitForRed(10)
	add := testkit.Write(t, dir, "add.comp",
		flatShader("uniform sampler2D src; uniform int more = 5;", "255 * texelFetch(src, p, 0).r + more"))
	p.do(func(v *Viewer) { v.Graph.Add("invert") })
	p.waitForRed(245)
	p.do(func(v *Viewer) { v.Browser.Open(add) })
	p.waitForRed(250)
	p.do(func(v *Viewer) { v.Graph.Add("invert") })
	p.waitForRed(5)
	p.setControl(0, 4)
	p.waitForRed(35)
	p.setControl(2, 30)
	p.waitForRed(10)

	p.do(func(v *Viewer) {
		var ran []engine.StepTime
		for _, time := range v.Status().Times {
			if time.Node != "" && time.Name != engine.ConvertEvent {
				ran = append(ran, time)
			}
		}
		if len(ran) != 2 || ran[0].Name != "add" || !ran[0].Shader || ran[0].Duration <= 0 || ran[1].Shader {
			t.Errorf("after a change to the shader, these ran: %+v", ran)
		}
	})
}

func TestModuleReloadsAndSurvivesDamage(t *testing.T) {
	dir := t.TempDir()
	module := []byte(fixtures.Text("shaders/pair.spv"))
	path := testkit.Write(t, dir, "my.spv", string(module))
	picture := samplePicture(t)
	p := openWindow(t, workspace.Pipeline{
		Kernels: []string{path}, Flags: nodeflag.RawFlags{Bind: []string{"sampler1=input:1", "image2=input:1"}}.MustParse(),
	})
	p.waitForRed(picture.Pix[0])
	testkit.Write(t, dir, "my.spv", string(module[:len(module)/2]))
	p.waitForProblem("my.spv: it is cut short")
	testkit.Must(t, os.WriteFile(path, module, 0o644))
	p.waitFor("the problem is gone, and no source buffer is open", func(v *Viewer) bool {
		return len(v.Status().Problems)+len(v.Editor.Buffers()) == 0
	})
}
