package engine

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/loopguard"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// newGuardedRig returns a rig whose shaders are guarded as in a window on a GPU, with any limit.
func newGuardedRig(t testing.TB, limit loopguard.ClockCycles) shaderRig {
	rig := newShaderRig(t)
	if !rig.engine.GL.HasExtension("GL_ARB_shader_clock") {
		t.Skip("the GL driver gives shaders no clock")
	}
	rig.engine.GL.LoopLimit = limit
	return rig
}

// countingLoops holds loops that each raise n to steps.
var countingLoops = map[string]string{
	"for":          "for (int i = 0; i < steps; i++) STEP;",
	"while":        "while (n < steps) STEP;",
	"do":           "do STEP; while (n < steps);",
	"declaration":  "while (bool more = n < steps) STEP;",
	"break":        "for (;;) { STEP; if (n < steps) continue; break; }",
	"nested-for":   "for (int i = 0; i < steps / 5; i++) for (int j = 0; j < 5; j++) STEP;",
	"nested-while": "while (n < steps) do STEP; while (n < steps && n % 16 != 0);",
	"macro":        "\n#define EACH(i, end) for (int i = 0; i < end; i++)\nEACH(i, steps / 5) EACH(j, 5) STEP;",
	"half-macro":   "\n#define UPTO for (int i = 0; i <\nif (steps < 0) UPTO 1; i++) n--; UPTO steps; i++) STEP;",
	"directive":    "for (int i = 0;\n#ifdef TWICE\ni < 2 * steps; i++)\n#else\ni < steps; i++)\n#endif\nSTEP;",
	"barrier":      "for (int i = 0; i < steps; i++) { STEP; BARRIER; }",
	"else":         "if (steps > 0) for (int i = 0; i < steps; i++) STEP; else n = -1;",
}

// writeCountingShader writes a shader whose red is the count of one of the countingLoops. kind is the file's extension.
func writeCountingShader(t *testing.T, loop, kind string) (path string) {
	counter := `
		layout(location = 0) uniform int steps = 1;
		#define STEP (x = sin(x + 1.0), n++)
		vec4 counted(float x) { int n = 0; ` + loop + "\nreturn vec4(n, x > -2.0, 0, 1); }\n"
	dir := t.TempDir()
	if kind == "frag" {
		return testkit.Write(t, dir, "loop.frag", "#version 450\n#define BARRIER\nout vec4 color;"+counter+"void main() { color = counted(gl_FragCoord.x); }")
	}

	path = testkit.Write(t, dir, "loop.comp", languageStart+"#define BARRIER barrier()"+counter+"void main() { imageStore(dst, p, counted(p.x)); }")
	if kind == "spv" {
		testkit.Run(t, dir, "glslangValidator", "-G", "loop.comp", "-o", "loop.spv")
		return filepath.Join(dir, "loop.spv")
	}
	return path
}

// forEachCountingShader runs a subtest for each loop in each kind of shader.
func forEachCountingShader(t *testing.T, test func(t *testing.T, run shaderRun)) {
	for name, loop := range countingLoops {
		for _, kind := range []string{"comp", "frag", "spv"} {
			t.Run(name+"."+kind, func(t *testing.T) {
				test(t, shaderRun{path: writeCountingShader(t, loop, kind), size: formSize})
			})
		}
	}
}

func TestGuardedLoopsWithinTheLimitGiveTheirResults(t *testing.T) {
	rig := newGuardedRig(t, loopguard.WindowLimit)
	forEachCountingShader(t, func(t *testing.T, run shaderRun) {
		run.flags = settings("steps=1000")
		rig.expect(t, run, bothAPIs[:1], 0, func(int, int) rgba { return rgba{1000, 1, 0, 1} })
	})
}

// The loops stay within llvmpipe's own limit of 65535 iterations, and so cannot block a GPU if the guard fails.
func TestLoopsPastTheLimitEndWithAnError(t *testing.T) {
	const steps = 40000
	rig := newGuardedRig(t, 5000)
	forEachCountingShader(t, func(t *testing.T, run shaderRun) {
		run.flags = settings(fmt.Sprint("steps=", steps))
		testkit.Must(t, rig.onGL(func() error {
			defer rig.engine.Unload()
			chain := rig.start(run, workspace.GLShaders)
			if chain.err != nil {
				return chain.err
			}
			if err := chain.run(0).expectError(filepath.Base(run.path), "the shader was stopped", "--shaders opencl"); err != nil {
				return err
			}

			chain.err = nil
			chain.checkResult(func(got *pixel.Image) error {
				if !got.Every(func(c rgba) bool { return c[0] < steps/2 }) {
					t.Error("a loop has run on after the limit")
				}
				return nil
			})
			chain.do(func() error { return chain.set("steps=5") })
			return chain.run(0).expect(0, func(int, int) rgba { return rgba{5, 1, 0, 1} }).err
		}))
	})
}

// The guard's own declarations use the name clamp, which this shader's macro spoils.
func TestShaderRunsWithAWarningIfItsGuardDoesNotBuild(t *testing.T) {
	rig := newGuardedRig(t, loopguard.WindowLimit)
	run := shaderRun{path: writeCountingShader(t, countingLoops["for"], "comp"), size: formSize, flags: settings("steps=7")}
	run.text = strings.Replace(testkit.Read(t, run.path), "\n", "\n#define clamp 0\n#extension GL_ARB_gpu_shader5 : enable\n", 1)
	rig.expect(t, run, bothAPIs[:1], 0, func(int, int) rgba { return rgba{7, 1, 0, 1} })
	if warnings := rig.shaderWarnings(); !strings.Contains(warnings, "an endless loop would freeze the window") {
		t.Errorf("the warnings are %q", warnings)
	}
}

// shaderWarnings returns the warnings about all shaders that the engine holds.
func (r shaderRig) shaderWarnings() (all string) {
	for _, built := range r.engine.programs.shaders {
		all += strings.Join(built.Warnings, "\n")
	}
	return all
}

func TestTheGuardKeepsThePixelsOfOtherPeoplesShaders(t *testing.T) {
	rig := newGuardedRig(t, 0)
	loopKeyword := regexp.MustCompile(`\b(for|while)\b`)
	mayRunLong := func(path string) bool {
		if !loopKeyword.MatchString(testkit.Read(t, path)) {
			return false
		}
		src, _, err := workspace.LoadKernel(path, source.Options{})
		testkit.Must(t, err)
		program, err := shader.Compile(src)
		return err == nil && program.NeedsLoopGuard()
	}
	forEachSampledShader(t, mayRunLong, func(t *testing.T, run shaderRun) {
		var results []*pixel.Image
		for _, limit := range []loopguard.ClockCycles{0, loopguard.WindowLimit} {
			rig.engine.GL.LoopLimit = limit
			results = append(results, rig.mustRender(t, run, workspace.GLShaders))
		}
		if warnings := rig.shaderWarnings(); strings.Contains(warnings, "time limit") {
			t.Error(warnings)
		}
		if share := shareAgreeing(results[0], results[1], 1.5/255); share < 1 {
			t.Errorf("only %.2f%% of the pixels are within 1/255", 100*share)
		}
	})
}

// BenchmarkLoopGuard times shaders and their modules at 4K on GL, as they are written and with their loops guarded. It reports the medians
// of the device's times.
func BenchmarkLoopGuard(b *testing.B) {
	rig := newGuardedRig(b, 0)
	size := pixel.Size{W: 3840, H: 2160}
	pictures := []*pixel.Image{pixel.Pattern(size, pixel.RGBA8, 1)}
	paths, err := filepath.Glob(filepath.Join(testkit.Root(b), "app/engine/testdata/loops/*"))
	testkit.Must(b, err)
	for _, path := range slices.Clone(paths) {
		module := filepath.Join(b.TempDir(), filepath.Base(path)+".spv")
		testkit.Run(b, "", "glslangValidator", "-G", "--auto-map-locations", "--auto-map-bindings", path, "-o", module)
		paths = append(paths, module)
	}

	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			run := shaderRun{path: path, pictures: pictures, size: size, format: pixel.RGBA8}
			for unit, limit := range map[string]loopguard.ClockCycles{"plain-ms": 0, "guarded-ms": loopguard.WindowLimit} {
				rig.engine.GL.LoopLimit = limit
				b.ReportMetric(1000*rig.medianShaderTime(b, run).Seconds(), unit)
			}
		})
	}
}

func (r shaderRig) medianShaderTime(b *testing.B, run shaderRun) time.Duration {
	var times []time.Duration
	r.engine.Mode.Wait = WaitInline
	r.engine.OnShaderTimed = func(timing ShaderTiming) {
		if !timing.IsConversion {
			times = append(times, timing.Duration)
		}
	}
	run.frames = b.N
	r.mustRender(b, run, workspace.GLShaders)
	slices.Sort(times)
	return times[len(times)/2]
}
