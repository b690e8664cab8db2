package main

import (
	"bytes"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// slowQuarters is GLSL for a function that paints the quarters of quartersFolder's picture at a size of 1100x560, with row 0 at
// the top. It takes minutes once the slider is at its left end.
const slowQuarters = `
layout(location = 0) uniform float gain = 1.0; // @range 0 2
vec4 quarters(vec2 p) {
    float x = p.x + p.y;
    for (int i = 0; i < (gain == 0.0 ? 1 << 30 : 0); i++) x = sin(sin(sin(sin(x + 1.0))));
    vec3 c = p.y < 280.0 ? (p.x < 550.0 ? vec3(1, 0, 0) : vec3(0, 1, 0)) : vec3(0, 0, p.x < 550.0);
    return vec4(c.xyz * gain * 200.0 / 255.0, x > -2.0);
}
`

const slowCompute = "#version 430\nlayout(local_size_x = 8, local_size_y = 8) in;\nlayout(binding = 0) writeonly uniform image2D dst;" +
	slowQuarters + "void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(dst, p, quarters(vec2(p))); }\n"

// slowModule is the file name of slowCompute in SPIR-V.
const slowModule = "slow.spv"

// slowShaders holds the text of each kind of shader, by its file name.
var slowShaders = map[string]string{
	"slow.comp": slowCompute,
	"slow.frag": "#version 330\nout vec4 color;" + slowQuarters +
		"void main() { color = quarters(vec2(gl_FragCoord.x, 560.0 - gl_FragCoord.y)); }\n",
}

// startSlowShader opens a window on one of slowShaders or on the slowModule, and moves the slider that makes the shader slow.
func startSlowShader(t *testing.T, name, flags string) *user {
	t.Helper()
	dir := t.TempDir()
	if name == slowModule {
		testkit.Run(t, dir, "glslangValidator", "-G", "-g", testkit.Write(t, dir, "slow.comp", slowCompute), "-o", name)
	} else {
		testkit.Write(t, dir, name, slowShaders[name])
	}
	u := openWindow(t, dir, name+" --shaders gl --size 1100x560 "+flags)
	u.seesQuarters("the picture", red, green, blue)
	atLeftEnd := func() []byte { return u.area(1240, 114, 1256, 130) } // A shader's slider is below the row "Runs on".
	before := atLeftEnd()
	u.does("mousemove 1241 122 " + click)
	u.sees("the slider move", func() bool { return !bytes.Equal(atLeftEnd(), before) })
	return u
}

// area returns a rectangle of the latest screenshot.
func (u *user) area(left, top, right, bottom int) (pixels []byte) {
	for y := top; y < bottom; y++ {
		pixels = append(pixels, u.shot.Row(y)[4*left:4*right]...)
	}
	return pixels
}

const stoppedByGuard = "the shader was stopped, because the loops of one"

// guardsLoops reports whether GL runs on a GPU, where the window ends a loop that runs for too long.
func (u *user) guardsLoops() bool { return !strings.Contains(u.stderr.String(), "GL on llvmpipe") }

func (u *user) seesTheSecondsGoBy() {
	u.t.Helper()
	for range 2 {
		before := u.area(1100, 815, 1440, 840)
		u.sees("the seconds of the frame go by", func() bool { return !bytes.Equal(u.area(1100, 815, 1440, 840), before) })
	}
}

func TestWindowAnswersWhileAShaderHangs(t *testing.T) {
	for name := range slowShaders {
		t.Run(name, func(t *testing.T) {
			u := startSlowShader(t, name, "--timeout 0")
			if u.guardsLoops() {
				u.seesInLog(stoppedByGuard)
			} else {
				u.seesTheSecondsGoBy()
			}

			before := u.area(20, 60, 100, 140)
			u.does("mousemove 20 10 " + click)
			u.sees("a menu", func() bool { return !bytes.Equal(u.area(20, 60, 100, 140), before) })
			u.does(onSource + click + onSource + click + "key ctrl+End")
			u.types("// typed")
			u.does("key ctrl+s")
			testkit.Until(t, "the typing is saved", func() bool { return strings.HasSuffix(testkit.Read(t, u.Dir+"/"+name), "// typed") })
			u.seesQuarters("the last finished picture", red, green, blue)
			u.quits()
		})
	}
}

// On a GPU the guard ends each shader. On llvmpipe the timeout ends the fragment shader after a tile. Nothing can end a
// compute shader there, so the viewer restarts itself and loses the picture.
func TestShaderThatHangsIsStopped(t *testing.T) {
	for _, name := range []string{"slow.comp", "slow.frag", slowModule} {
		t.Run(name, func(t *testing.T) {
			u := startSlowShader(t, name, "--timeout 3s")
			if u.guardsLoops() {
				u.seesInLog(stoppedByGuard)
			} else {
				u.seesInLog("has not ended in 3s")
			}
			u.seesAnError(true)
			if u.guardsLoops() || name == "slow.frag" {
				u.seesQuarters("the last good picture", red, green, blue)
			}
			u.does("mousemove 1370 122 " + click)
			u.seesQuarters("a gain of 2", [3]byte{255, 0, 0}, [3]byte{0, 255, 0}, [3]byte{0, 0, 255})
			u.seesAnError(false)
			u.quits()
			if u.guardsLoops() {
				u.said(t, name)
			} else {
				u.said(t, "shader slow ("+name)
			}
		})
	}
}
