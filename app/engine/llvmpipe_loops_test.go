package engine

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/testkit"
)

func newLLVMPipeRig(t *testing.T) shaderRig {
	rig := newShaderRig(t)
	if !strings.Contains(rig.engine.GL.Renderer, "llvmpipe") {
		t.Skip("GL does not run on llvmpipe")
	}
	return rig
}

// expectLoopLimit checks a shader whose red counts up to its control steps, just below llvmpipe's limit and just above it.
func (r shaderRig) expectLoopLimit(t *testing.T, path string) {
	t.Helper()
	run := shaderRun{path: path, size: formSize, flags: settings("steps=65000")}
	r.expect(t, run, bothAPIs, 0.05, func(int, int) rgba { return rgba{65000, 1, 0, 1} })
	run.flags = settings("steps=66000")
	r.expect(t, run, bothAPIs[1:], 0.05, func(int, int) rgba { return rgba{66000, 1, 0, 1} })
	_, err := r.render(run, workspace.GLShaders)
	testkit.WantError(t, err, "loop.", "65535 iterations", "--shaders opencl")
}

func TestLoopsThatLLVMPipeCutsShortEndWithAnError(t *testing.T) {
	rig := newLLVMPipeRig(t)
	for _, kind := range []string{"comp", "frag", "spv"} {
		rig.expectLoopLimit(t, writeCountingShader(t, countingLoops["for"], kind))
	}
}

func TestMacrosDoNotHideThatLLVMPipeCutsALoopShort(t *testing.T) {
	const macros = "\n#define buffer n\n#define uint int\n"
	newLLVMPipeRig(t).expectLoopLimit(t, writeCountingShader(t, macros+countingLoops["for"], "comp"))
}

func TestAVertexShadersLoopThatLLVMPipeCutsShortEndsWithAnError(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "loop.vs", `varying float count;
		void main() { isf_vertShaderInit(); count = 0.0; for (int i = 0; i < int(steps); i++) count += step(-2.0, sin(count)); }`)
	path := testkit.Write(t, dir, "loop.fs", `/*{"ISFVSN": "2", "INPUTS": [{"NAME": "steps", "TYPE": "float", "MAX": 100000}]}*/
		varying float count;
		void main() { gl_FragColor = vec4(count, 1, 0, 1); }`)
	newLLVMPipeRig(t).expectLoopLimit(t, path)
}

// The shader takes all of the storage buffers that llvmpipe has, so the check gets none for its flag.
func TestLLVMPipeRefusesLongLoopsThatItCannotCheck(t *testing.T) {
	rig := newLLVMPipeRig(t)
	const buffers = 16
	var declarations, sum string
	for i := range buffers {
		declarations += fmt.Sprintf("layout(std430, binding = %[1]d) buffer Block%[1]d { int value%[1]d; };\n", i)
		sum += fmt.Sprintf(" + value%d", i)
	}
	run := shaderRun{path: writeCountingShader(t, countingLoops["for"]+" n += 0"+sum+";", "comp"), size: formSize}
	run.text = strings.Replace(testkit.Read(t, run.path), "\n", "\n"+declarations, 1)
	_, err := rig.render(run, workspace.GLShaders)
	testkit.WantError(t, err, "loop.comp", "may cut the shader's loops short", "--shaders opencl")
}

func TestLongCountedLoopsRunWholeByDefault(t *testing.T) {
	const loops = "for (int i = 0; i < 300; i++) for (int j = 0; j < 300; j++) STEP;"
	run := shaderRun{path: writeCountingShader(t, loops, "frag"), size: formSize}
	newShaderRig(t).expect(t, run, autoAPI, 0, func(int, int) rgba { return rgba{90000, 1, 0, 1} })
}

func TestTheLoopsThatZeroArraysDoNotCutAShaderShort(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "zeros.frag", `
		float one(int i) { float h[256]; h[i % 256] = 1.0; return h[i % 256] + h[(i + 1) % 256]; }
		void mainImage(out vec4 color, vec2 p) { for (int i = 0; i < 400; i++) color.r += one(int(p.x) + i); color.a = 1.0; }`)
	newShaderRig(t).expect(t, shaderRun{path: path, size: formSize}, autoAPI, 0, func(int, int) rgba { return rgba{400, 0, 0, 1} })
}
