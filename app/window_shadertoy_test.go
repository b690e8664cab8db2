package app

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/testkit"
)

// levelExport returns an export whose image has a red of twice the level, which its common code defines.
func levelExport(level int) string {
	return fmt.Sprintf(`{"renderpass": [{"type": "common", "code": "#define LEVEL %d.\n"},
		{"type": "image", "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(2. * LEVEL / 255.); }"}]}`, level)
}

func bufferNamed(v *Viewer, name string) *editor.Buffer {
	buffers := v.Editor.Buffers()
	return buffers[slices.IndexFunc(buffers, func(b *editor.Buffer) bool { return strings.HasSuffix(b.Path, name) })]
}

func TestDroppedExportIsEditedAndSavedAsOtherFiles(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	export := testkit.Write(t, dir, "toy.json", levelExport(20))
	p.do(func(v *Viewer) { v.Browser.Open(export) })
	p.waitForRed(40)
	testkit.Write(t, dir, "toy.json", levelExport(30))
	p.waitForRed(60)

	p.do(func(v *Viewer) { v.Editor.Edit(bufferNamed(v, "common.glsl"), "#define LEVEL 40.\n") })
	p.waitForRed(80)
	p.do(func(v *Viewer) { v.Saver.SavePipeline(dir + "/mine.toml") })
	p.waitUntilIdle()
	if saved := testkit.Read(t, dir+"/mine.toml"); !strings.Contains(saved, `common = "common.glsl"`) || testkit.Read(t, export) != levelExport(30) {
		t.Errorf("the export has changed, or the pipeline does not name its new common file:\n%s", saved)
	}

	testkit.Write(t, dir, "common.glsl", "#define LEVEL 50.\n")
	p.waitForRed(100)
	p.do(func(v *Viewer) { v.Browser.Open(dir + "/mine.toml") })
	p.waitUntilIdle()
	p.waitForRed(100)
}

func TestRenderCommandKeepsAnISFShadersOtherFiles(t *testing.T) {
	const header = `/*{"IMPORTED": {"table": {"PATH": "table.png"}}}*/` + "\nin float level;\n"
	dir := t.TempDir()
	testkit.Run(t, dir, "convert", "-size", "2x2", "xc:white", "table.png")
	path := testkit.Write(t, dir, "my.fs", header+"void main() { gl_FragColor = IMG_NORM_PIXEL(table, vec2(.5)) * level * GAIN; }\n")
	testkit.Write(t, dir, "my.vs", "out float level;\nvoid main() { isf_vertShaderInit(); level = 10. / 255.; }\n")
	p := openWindow(t, workspace.Pipeline{Kernels: []string{path}, Defines: []string{"GAIN=2."}, Size: oddSize})
	p.waitForRed(20)
	p.do(func(v *Viewer) {
		vertex := bufferNamed(v, "my.vs")
		v.Editor.Edit(vertex, strings.Replace(vertex.Text, "10.", "30.", 1))
	})
	p.waitForRed(60)

	var args []string
	p.do(func(v *Viewer) { args, _ = v.Exporter.RenderArgs(nil, "out.png") })
	w, err := workspace.Load(workspace.LoadRequest{Pipeline: workspace.Pipeline{Kernels: []string{args[slices.Index(args, "-k")+1]}}})
	testkit.Must(t, err)
	program, err := shader.Compile(w.Nodes[0].Source)
	testkit.Must(t, err)
	if program.Form != shader.ISF || !strings.Contains(program.Source.VertexText, "30.") || !slices.Contains(args, "1.table=@"+dir+"/table.png") {
		t.Errorf("%v does not run the unsaved shader with its picture", args)
	}
}

func TestCheckAndDebuggerMoveAShaderToOpenCLAndBack(t *testing.T) {
	p := openKernel(t, "my.comp", `#version 430
layout(local_size_x = 8, local_size_y = 8) in;
writeonly uniform image2D dst;
uniform int gain = 2;
void main() {
    float red = 10 * gain / 255.0;
    imageStore(dst, ivec2(gl_GlobalInvocationID.xy), vec4(red, 0, 0, 1));
}
`, oddSize)
	p.setControl(0, 3)
	runsOn := func(api workspace.ShaderAPI) {
		t.Helper()
		p.waitFor("it runs on "+api.Title(), func(v *Viewer) bool {
			n := v.Document.Nodes[0]
			return n.Shader.API == api && n.RunsOnGL() == (api == workspace.GLShaders)
		})
		p.waitUntilIdle()
		p.waitForRed(30)
	}
	runsOn(workspace.GLShaders)
	p.do(func(v *Viewer) { v.Player.SetChecking(true) })
	runsOn(workspace.OpenCLShaders)
	p.do(func(v *Viewer) { v.Player.SetChecking(false) })
	runsOn(workspace.GLShaders)

	p.do(func(v *Viewer) { v.DebugAt(image.Pt(1, 1)) })
	p.waitFor("the debugger is in main", func(v *Viewer) bool {
		stack := v.Debugger.Stepper.Stack()
		return len(stack) == 1 && stack[0].Function == "main"
	})
	p.do(func(v *Viewer) {
		if tabs := len(v.Editor.Buffers()); tabs != 1 {
			t.Errorf("the editor has %d tabs", tabs)
		}
		v.Debugger.Stop()
	})
	runsOn(workspace.GLShaders)

	p.do(func(v *Viewer) { v.ShaderAPI = workspace.OpenCLShaders })
	runsOn(workspace.OpenCLShaders)
	p.do(func(v *Viewer) {
		if command, _ := v.Exporter.Command(); !strings.Contains(command, "my.comp --set 1.gain=3") || !strings.Contains(command, "--shaders opencl") {
			t.Errorf("the command is %s", command)
		}
	})
}

func TestFeedbackOutlastsAChangeOfAPI(t *testing.T) {
	p := openKernel(t, "count.frag", `uniform sampler2D backbuffer;
void main() { gl_FragColor = vec4(texture2D(backbuffer, vec2(0.5)).r + 1.0 / 255.0, 0, 0, 1); }
`, oddSize)
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Seek(9)
	})
	p.waitForRed(10)
	p.do(func(v *Viewer) { v.Player.SetChecking(true) })
	p.waitFor("it runs on OpenCL", func(v *Viewer) bool { return !v.Document.Nodes[0].RunsOnGL() })
	p.waitUntilIdle()
	p.do(func(v *Viewer) { v.Player.Step() })
	p.waitForRed(11)
}
