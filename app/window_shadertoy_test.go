package app

import (
	"fmt"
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
