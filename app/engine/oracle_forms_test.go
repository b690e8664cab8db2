package engine

import (
	"path/filepath"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// Both ways to run a shader share the preludes, so the references in this file are worked out from each form's own conventions.

// formSize has an even height, so that GL's quads lie where a shader's home has them.
var formSize = pixel.Size{W: 24, H: 14}

// centre returns a pixel's centre as a fragment shader counts it, from the bottom left.
func centre(x, y int) (float32, float32) { return float32(x) + 0.5, float32(formSize.H-y) - 0.5 }

func fractions(x, y int) (u, v float32) {
	across, up := centre(x, y)
	return across / float32(formSize.W), up / float32(formSize.H)
}

func settings(values ...string) nodeflag.RawFlags { return nodeflag.RawFlags{Set: values} }

// formCase is a shader, how it runs, and the picture that it must give.
type formCase struct {
	name, text string
	run        shaderRun
	want       func(x, y int) rgba
}

func checkForms(t *testing.T, dir string, apis []workspace.ShaderAPI, cases []formCase, pictures ...*pixel.Image) {
	rig := newShaderRig(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.run.path = testkit.Write(t, dir, c.name, c.text)
			c.run.size = formSize
			c.run.pictures = pictures
			rig.expect(t, c.run, apis, filterStep, c.want)
		})
	}
}

func TestShadertoyKeepsItsConventions(t *testing.T) {
	a, b := pixel.Pattern(formSize, pixel.RGBA32F, 1), pixel.Pattern(formSize, pixel.RGBA32F, 2)
	opaque := func(c rgba) rgba { return rgba{c[0], c[1], c[2], 1} }
	checkForms(t, t.TempDir(), bothAPIs, []formCase{
		{"position.frag", "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, iResolution.z * iTime + float(iFrame), -7); }",
			shaderRun{frames: 2}, func(x, y int) rgba {
				u, v := fractions(x, y)
				return rgba{u, v, 1 + 1.0/3, 1}
			}},
		{"channels.txt", "\ufeffvoid mainImage(out vec4 c, vec2 p) {\r\n c = p.x < 12. ? texture(iChannel1, (p + vec2(0, 1)) / iChannelResolution[1].xy)\r\n" +
			": texelFetch(iChannel0, ivec2(p), 0); }", shaderRun{flags: settings("iChannel1_sampler=nearest,repeat")}, func(x, y int) rgba {
			if x < 12 {
				return opaque(b.At(x, (y+formSize.H-1)%formSize.H)) // One pixel up.
			}
			return opaque(a.At(x, y))
		}},
		{"mouse.frag", "void mainImage(out vec4 c, vec2 p) { c = p.x < 12. ? iMouse : iMouse.wzyx; }", shaderRun{mouse: []float64{3, 4, 1}}, func(x, _ int) rgba {
			return map[bool]rgba{true: {3, 10, 3, 1}, false: {10, 3, 10, 1}}[x < 12]
		}},
		{"untouched.frag", "void mainImage(out vec4 c, vec2 p) { c = iMouse + iDate.y; }", shaderRun{}, func(int, int) rgba { return rgba{0, 0, 0, 1} }},
		{"zeros.frag", "float total, packed;\nvoid mainImage(out vec4 c, vec2 p) { for (float i; i++ < 3.;) for (float j, sample; j++ < 2.;) c.x += ++sample, total++; c.y = total; }",
			shaderRun{}, func(int, int) rgba { return rgba{9, 6, 0, 1} }},
		{"aggregates.frag", "struct Ray { vec2 at, way; };\nstruct Hit { Ray ray; float far; };\nvoid add(out float sum, float x) { sum += x; }\n" +
			"void mainImage(out vec4 c, vec2 p) { Hit hit, hits[2]; float sums[2]; c.x = 5.;\n" +
			"for (int i = 0; i < 4 + iFrame; i++) { add(c.x, 1.); hit.ray.way += p; hits[i % 2].far += p.x; sums[i % 2] += hits[0].far; }\n" +
			"c.yz = vec2(hit.ray.way.x, sums[1]) / p.x; }", shaderRun{}, func(int, int) rgba { return rgba{1, 4, 3, 1} }},
		{"wrapped.frag", "#define mainImage once(out vec4 c, vec2 p); void mainImage(out vec4 c, vec2 p) { once(c, p); c *= 2.; } void once\n" +
			"void mainImage(out vec4 c, vec2 p) { c += 3.; }", shaderRun{}, func(int, int) rgba { return rgba{6, 6, 6, 1} }},
		{"portable.frag", "#define HW_PERFORMANCE 0\n#define w 2.\nfloat iGlobalTime = 7.;\n#ifndef GL_ES\nuniform vec2 iResolution;\n#endif\n" +
			"void mainImage(out vec4 c, vec2 p) { c = vec4(HW_PERFORMANCE, iGlobalTime, iResolution.z, 0); }\n" +
			"#ifdef STANDALONE\nvoid main() { mainImage(gl_FragColor, gl_FragCoord.xy); }\n#endif", shaderRun{}, func(int, int) rgba { return rgba{0, 7, 1, 1} }},
		{"buffer.frag", "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + vec4(p.y, 0, 0, 0.25); }",
			shaderRun{frames: 3, flags: nodeflag.RawFlags{Bind: []string{"iChannel0=previous"}}}, func(x, y int) rgba {
				_, up := centre(x, y)
				return rgba{3 * up, 0, 0, 0.75}
			}},
		{"centres.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(texture(iChannel0, p / iResolution.xy) == texelFetch(iChannel0, ivec2(p), 0)); }",
			shaderRun{}, func(int, int) rgba { return rgba{1, 1, 1, 1} }},
		{"quads.frag", "float slope(float f) { return fwidth(f); }\n" +
			"void mainImage(out vec4 c, vec2 p) { if (p.x > 4.) c = vec4(dFdx(p.x * p.x), dFdy(p.y * p.y), slope(p.x) + slope(-2. * p.y), 1); }",
			shaderRun{}, func(x, y int) rgba {
				if x < 4 {
					return rgba{0, 0, 0, 1}
				}
				return rgba{float32(x&^1*2 + 2), float32((formSize.H-1-y)&^1*2 + 2), 3, 1}
			}},
	}, a, b)
}

func TestTransitionsKeepTheirConventions(t *testing.T) {
	from, to := pixel.Pattern(formSize, pixel.RGBA32F, 3), pixel.Pattern(formSize, pixel.RGBA32F, 4)
	const wipe = "vec4 transition(vec2 uv) { return uv.y < progress ? getToColor(uv) : getFromColor(uv); }"
	wiped := func(progress float32) func(x, y int) rgba {
		return func(x, y int) rgba {
			if _, v := fractions(x, y); v < progress {
				return to.At(x, y)
			}
			return from.At(x, y)
		}
	}
	checkForms(t, t.TempDir(), bothAPIs, []formCase{
		{"start.glsl", wipe, shaderRun{}, wiped(0)},
		{"later.glsl", wipe, shaderRun{frames: 3}, wiped(0.4)},
		{"fixed.glsl", wipe, shaderRun{frames: 2, flags: settings("progress=0.7")}, wiped(0.7)},
		{"defaults.glsl", "uniform vec2 a /* = vec2(.5, -2.) */;\nuniform bool on; // = true\nuniform ivec2 n;// = ivec2(4)\nuniform float size ; // =3.0; // help\n" +
			"vec4 transition(vec2 uv) { return vec4(a + vec2(n), on ? size : 0., ratio); }", shaderRun{}, func(int, int) rgba { return rgba{4.5, 2, 3, 24.0 / 14} }},
	}, from, to)
}

func TestPlainShadersKeepTheirConventions(t *testing.T) {
	m := pixel.Pattern(formSize, pixel.RGBA32F, 5)
	checkForms(t, t.TempDir(), bothAPIs, []formCase{
		{"book.frag", "#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform vec2 u_resolution;\nuniform vec2 u_mouse;\nuniform float u_time;\n" +
			"void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, u_mouse.y, u_time); }", shaderRun{frames: 2, mouse: []float64{3, 4, 0}}, func(x, y int) rgba {
			u, v := fractions(x, y)
			return rgba{u, v, 10, 1.0 / 3}
		}},
		{"es100.fs", "#version 100\n#extension GL_OES_standard_derivatives : enable\nvarying highp vec2 v_texcoord;\nuniform sampler2D texture;\nuniform vec2 textureResolution;\n" +
			"void main() { gl_FragData[0] = texture2D(texture, v_texcoord + vec2(0, 2) / textureResolution); }", shaderRun{flags: nodeflag.RawFlags{Bind: []string{"textureResolution=size"}}},
			func(x, y int) rgba { return m.At(x, max(y-2, 0)) }},
		{"es300.frag", "#version 300 es\nprecision highp float;\nin vec2 uv;\nout vec3 colour;\nuniform sampler2D u_tex0;\nuniform vec2 u_tex0Resolution;\n" +
			"void main() { if (gl_FragCoord.y < 3.) discard; colour = vec3(uv.y, u_tex0Resolution.x, textureGather(u_tex0, uv + .25 / u_tex0Resolution, 1).x); }", shaderRun{}, func(x, y int) rgba {
			if y >= formSize.H-3 {
				return rgba{0, 0, 0, 1}
			}
			_, v := fractions(x, y)
			return rgba{v, 24, m.At(x, max(y-1, 0))[1], 1} // The first of the four pixels is the upper left.
		}},
		{"mice.frag", "uniform vec2 u_resolution, u_mouse; // by me@example.com\nuniform vec3 iMouse;\nuniform vec4 uMouse, mouse;\nlayout(location = 0) uniform float u_time;\n" +
			"void main() { gl_FragColor = vec4(u_mouse.y, iMouse.y, uMouse.y, mouse.y * u_resolution.y + u_time); }", shaderRun{mouse: []float64{3, 4, 1}},
			func(int, int) rgba { return rgba{10, 10, 10, 10} }},
		{"either.frag", "#if __VERSION__ >= 130\nout vec4 c;\n#else\n#define c gl_FragColor\n#endif\nvoid main() { c = vec4(1, 2, 3, 4); }", shaderRun{},
			func(int, int) rgba { return rgba{1, 2, 3, 4} }},
		{"fixed.frag", "varying vec2 uv, st;\nvoid main() { gl_FragColor = vec4(uv.x, st.y, gl_TexCoord[0].t, gl_Color.a); }", shaderRun{}, func(x, y int) rgba {
			u, v := fractions(x, y)
			return rgba{u, v, v, 1}
		}},
		{"both.frag", "#version 410\nout vec4 c;\nvoid mainImage(out vec4 o, vec2 buffer) { o = iResolution.xyzz; }\nvoid main() { mainImage(c, gl_FragCoord.xy); }", shaderRun{},
			func(int, int) rgba { return rgba{24, 14, 1, 1} }},
		{"upper.frag", "#version 330 core\nlayout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;\nlayout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord; }",
			shaderRun{}, func(x, y int) rgba { return rgba{float32(x), float32(y), 0.5, 1} }},
	}, m)
}

func TestAutoRunsWhatOnlyTheGLDriverRefuses(t *testing.T) {
	const text = "float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }\n" +
		"void main() { gl_FragColor = vec4(cross(vec3(1, 0, 0), vec3(0, 2, 0)), cross(vec2(1, 0), vec2(0, 3))); }"
	checkForms(t, t.TempDir(), autoAPI, []formCase{
		{"overload.frag", text, shaderRun{}, func(int, int) rgba { return rgba{0, 0, 2, 3} }},
	})
}

func TestISFKeepsItsConventions(t *testing.T) {
	dir := t.TempDir()
	m := pixel.Pattern(formSize, pixel.RGBA8, 6)
	imported := pixel.Pattern(formSize, pixel.RGBA8, 7)
	testkit.Must(t, imagefile.Write(filepath.Join(dir, "a mask.png"), imported))
	testkit.Write(t, dir, "moved.vs", "varying vec2 corner[2];\nvoid main() { isf_vertShaderInit(); corner[1] = isf_FragNormCoord * isf_FragNormCoord * gain; gl_Position.y = gl_Position.y * .5 + .5; }")

	checkForms(t, dir, bothAPIs, []formCase{
		{"filter.fs", `/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}], "IMPORTED": {"mask": {"PATH": "a mask.png"}}}*/
			void main() { gl_FragColor = isf_FragNormCoord.y > .5 ? IMG_PIXEL(inputImage, gl_FragCoord.xy - vec2(0, 1)) : IMG_THIS_PIXEL(mask); }`,
			shaderRun{}, func(x, y int) rgba {
				if y < formSize.H/2 {
					return m.At(x, y+1)
				}
				return imported.At(x, y)
			}},
		{"controls.fs", `/* {"INPUTS": [{"NAME": "level", "TYPE": "float", "DEFAULT": 0.25}, {"NAME": "on", "TYPE": "bool", "DEFAULT": true},
			{"NAME": "mode", "TYPE": "long", "VALUES": [3, 5], "LABELS": ["a", "b"]}, {"NAME": "at", "TYPE": "point2D", "DEFAULT": [7, 8]},
			{"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0.5, 1]}, {"NAME": "flash", "TYPE": "event"}, {"NAME": "width", "TYPE": "float"}]} */
			void main() { gl_FragColor = vec4(level + width, on && !flash ? float(mode) : 0., at.y + tint.b, TIME + float(FRAMEINDEX) + RENDERSIZE.y); }`,
			shaderRun{frames: 2}, func(int, int) rgba { return rgba{0.75, 3, 8.5, 15 + 1.0/3} }},
		{"passes.fs", `/*{"INPUTS": [{"NAME": "parts", "TYPE": "float", "DEFAULT": 4}], "PASSES": [{"TARGET": "small", "WIDTH": "floor($WIDTH / $parts)", "HEIGHT": 2},
			{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}, {}]}*/
			void main() {
				if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE.x / 255., gl_FragCoord.y > 1. ? 7. : 0., 0, 1);
				if (PASSINDEX == 1) gl_FragColor = IMG_THIS_PIXEL(sum) + isf_FragNormCoord.y;
				if (PASSINDEX == 2) gl_FragColor = vec4(IMG_NORM_PIXEL(small, vec2(.5, .75)).xy * vec2(255, 1), IMG_SIZE(small).y, IMG_THIS_PIXEL(sum).x);
			}`, shaderRun{frames: 4}, func(x, y int) rgba {
			_, v := fractions(x, y)
			return rgba{6, 1, 2, 4 * v} // The 7 is clamped, since that buffer has 8 bits.
		}},
		{"shown.fs", `/*{"PASSES": [{"TARGET": "count", "PERSISTENT": "true", "FLOAT": 1, "WIDTH": "1", "HEIGHT": "1"}]}*/
			void main() { gl_FragColor = IMG_THIS_PIXEL(count) + 2.; }`, shaderRun{frames: 3}, func(int, int) rgba { return rgba{6, 6, 6, 6} }},
		{"moved.fs", `/*{"INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 2}]}*/
			varying vec2 corner[2];
			void main() { gl_FragColor = vec4(corner[1], isf_FragNormCoord); }`, shaderRun{}, func(x, y int) rgba {
			u, v := fractions(x, y)
			if v < 0.5 {
				return rgba{}
			}
			v = 2*v - 1 // The quad covers the upper half, and the squares of 0 and 1 are interpolated as they are.
			return rgba{2 * u, 2 * v, u, v}
		}},
	}, m)
}

func TestComputeShadersHaveBuffersAndAtomics(t *testing.T) {
	const start = "#version 450\nlayout(local_size_x = 8, local_size_y = 2) in;\n#define p ivec2(gl_GlobalInvocationID.xy)\n"
	const image = start + "writeonly uniform image2D dst;\n"
	m := pixel.Pattern(formSize, pixel.RGBA32F, 8)
	pixels := float32(formSize.Pixels())
	checkForms(t, t.TempDir(), bothAPIs, []formCase{
		{"pixels.comp", start + "layout(std430) readonly buffer In { vec4 src[]; };\nlayout(std430) writeonly buffer Out { vec4 dst[]; };\nuniform int width;\n" +
			"void main() { int i = p.y * width + p.x; dst[i] = src[src.length() - 1 - i]; }", shaderRun{}, func(x, y int) rgba { return m.At(formSize.W-1-x, formSize.H-1-y) }},
		{"list.comp", image + "layout(std430) readonly buffer Taps { float taps[]; };\nvoid main() { imageStore(dst, p, vec4(taps[p.x % 3], taps.length(), 0, 1)); }",
			shaderRun{flags: settings("taps=5,6,7")}, func(x, _ int) rgba { return rgba{float32(5 + x%3), 3, 0, 1} }},
		{"counts.comp", image +
			"layout(std430) buffer Rows { int least[16]; };\nlayout(binding = 2) uniform atomic_uint a;\nlayout(binding = 2) uniform atomic_uint b;\nshared uint sum;\nuniform int frame;\n" +
			`void main() {
				if (gl_LocalInvocationIndex == 0) sum = 0;
				barrier();
				atomicAdd(sum, gl_LocalInvocationIndex);
				barrier();
				if (frame == 0) { atomicMin(least[p.y], -p.x); atomicCounterIncrement(b); }
				else imageStore(dst, p, vec4(sum, least[p.y], atomicCounter(a), atomicCounter(b)));
			}`, shaderRun{frames: 2}, func(int, int) rgba { return rgba{120, -23, 0, pixels} }},
		{"layouts.comp", image + "struct Body { vec3 at; float mass; bool alive; vec2 path[2]; };\n" +
			"layout(std140) buffer World { float first; layout(row_major) mat2x3 turn; Body bodies[3]; } world;\nuniform int frame;\n" +
			`void main() {
				if (frame == 0 && p == ivec2(0)) { world.turn = mat2x3(1, 2, 3, 4, 5, 6); world.bodies[2] = Body(vec3(7, 8, 9), 10, true, vec2[](vec2(11), vec2(12, 13))); }
				Body b = world.bodies[p.x % 3];
				if (frame == 1) imageStore(dst, p, vec4(world.turn[p.y % 2][p.x % 3], b.at.z + b.mass, b.alive, b.path[1].y));
			}`, shaderRun{frames: 2}, func(x, y int) rgba {
			if x%3 == 2 {
				return rgba{float32(y%2*3 + 3), 19, 1, 13}
			}
			return rgba{float32(y%2*3 + x%3 + 1)}
		}},
		{"alone.comp", start + "writeonly buffer B { vec4 o[]; };\nlayout(shared) uniform U { int width; };\nvoid main() { o[p.y * width + p.x] = vec4(p, 0, 1); }",
			shaderRun{}, func(x, y int) rgba { return rgba{float32(x), float32(y), 0, 1} }},
		{"outside.comp", start + "layout(rgba32f) readonly uniform image2D src;\nwriteonly uniform image2D dst;\n" +
			"void put(writeonly image2D to, ivec2 at, vec4 c) { imageStore(to, at, c); }\nvoid main() { put(dst, p + 2, imageLoad(src, p + ivec2(5, 0))); }",
			shaderRun{}, func(x, y int) rgba {
				if x < 2 || y < 2 || x+3 >= formSize.W {
					return rgba{}
				}
				return m.At(x+3, y-2)
			}},
	}, m)
}

// TestSubgroupsGoThroughTheHeader has no oracle, since llvmpipe has no subgroups. A subgroup has 32 lanes unless the driver's own
// functions are used, so the shader writes only what does not depend on that.
func TestSubgroupsGoThroughTheHeader(t *testing.T) {
	const start = `#version 450
		#extension GL_KHR_shader_subgroup_arithmetic : require
		#extension GL_KHR_shader_subgroup_ballot : require
		#extension GL_KHR_shader_subgroup_shuffle : require
		#extension GL_KHR_shader_subgroup_vote : require
		#extension GL_KHR_shader_subgroup_clustered : require
		layout(local_size_x = 32, local_size_y = 2) in;
		writeonly uniform image2D dst;
		#define lane gl_SubgroupInvocationID
		#define size gl_SubgroupSize
		#define put(c) imageStore(dst, ivec2(gl_GlobalInvocationID.xy), vec4(c))
		`
	ones := func(int, int) rgba { return rgba{1, 1, 1, 1} }
	checkForms(t, t.TempDir(), bothAPIs[1:], []formCase{
		{"sums.comp", start + `void main() { put(bvec4(subgroupAdd(lane) == size * (size - 1) / 2, subgroupInclusiveMin(-float(lane)) == -float(lane),
			subgroupExclusiveAdd(2) == 2 * int(lane), subgroupClusteredOr(1u << lane % 4, 4) == 15)); }`, shaderRun{}, ones},
		{"votes.comp", start + `void main() { uvec4 odd = subgroupBallot(lane % 2 == 1);
			put(bvec4(subgroupBallotExclusiveBitCount(odd) == lane / 2, subgroupShuffleXor(vec2(lane, 1), 1) == vec2(lane ^ 1, 1),
			ivec2(subgroupAny(lane == 1), subgroupAll(lane == 1)) == ivec2(1, 0), subgroupElect() == (lane == subgroupBallotFindLSB(odd) - 1))); }`, shaderRun{}, ones},
	})
}

func TestGLSLForVulkanCountsRowsFromTheTop(t *testing.T) {
	m := pixel.Pattern(formSize, pixel.RGBA32F, 10)
	const text = "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 c;\nlayout(set = 0, binding = 0) uniform sampler2D src;\n" +
		"void main() { c = vec4(texture(src, uv).x, gl_FragCoord.y, uv.y, 1); }"
	checkForms(t, t.TempDir(), autoAPI, []formCase{
		{"down.frag", text, shaderRun{}, func(x, y int) rgba { return rgba{m.At(x, y)[0], float32(y) + 0.5, (float32(y) + 0.5) / 14, 1} }},
	}, m)
}

func TestSamplerInAStructRunsOnGL(t *testing.T) {
	m := pixel.Pattern(formSize, pixel.RGBA32F, 10)
	const text = "#version 430\nlayout(local_size_x = 8, local_size_y = 8) in;\nstruct Layer { sampler2D picture; int shift; };\nuniform Layer layer;\n" +
		"writeonly uniform image2D dst;\nvoid main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(dst, p, texelFetch(layer.picture, p >> layer.shift, 0)); }"
	checkForms(t, t.TempDir(), bothAPIs[:1], []formCase{{"layer.comp", text, shaderRun{flags: settings("shift=1")}, func(x, y int) rgba { return m.At(x/2, y/2) }}}, m)
}

func TestSpecializationConstantOfGLSLIsSet(t *testing.T) {
	const text = "#version 450\nlayout(constant_id = 3) const float level = 1;\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(level); }"
	checkForms(t, t.TempDir(), bothAPIs[1:], []formCase{{"level.frag", text, shaderRun{defines: []string{"constant_id_3=4"}}, func(int, int) rgba { return rgba{4, 4, 4, 4} }}})
}

func TestVulkanModulesRun(t *testing.T) {
	dir := t.TempDir()
	m := pixel.Pattern(formSize, pixel.RGBA32F, 9)
	rig := newShaderRig(t)
	for _, c := range []struct {
		formCase
		flags []string
	}{
		{formCase{"sets.comp", `#version 450
			layout(local_size_x_id = 0, local_size_y = 2) in;
			layout(constant_id = 1) const int count = 2;
			layout(constant_id = 2) const float lift = 0;
			layout(push_constant) uniform Push { float gain; mat2 turn; } push;
			layout(set = 1, binding = 0) uniform texture2D src;
			layout(set = 1, binding = 1) uniform sampler how;
			layout(set = 2, binding = 0, rgba32f) writeonly uniform image2D dst;
			void main() {
				float steps[count + 1];
				for (int i = 0; i <= count; i++) steps[i] = i;
				ivec2 p = ivec2(gl_GlobalInvocationID.xy);
				vec4 c = textureLod(sampler2D(src, how), (p + vec2(1.25, .5)) / imageSize(dst), 0);
				imageStore(dst, p, vec4(c.x * push.gain + lift, steps[count], gl_WorkGroupSize.x, push.turn[1].x));
			}`, shaderRun{defines: []string{"constant_id_0=4", "count=5", "lift=0.5"}, flags: settings("gain=2", "turn=1,2,3,4", "how=nearest,repeat")},
			func(x, y int) rgba { return rgba{2*m.At((x+1)%formSize.W, y)[0] + 0.5, 5, 4, 3} }}, []string{"-V"}},
		{formCase{"hlsl.comp", `Texture2D<float4> src : register(t0);
			RWTexture2D<float4> dst : register(u1);
			cbuffer Settings : register(b2) { float3x2 mixer; float limit; };
			float climb(float x) { for (int i = 0; i < 9; i++) { if (x > limit) return x; x = x * 2 + 0.125; } return -1; }
			[numthreads(4, 4, 1)] void main(uint3 id : SV_DispatchThreadID) {
				float4 c = src[id.xy];
				dst[id.xy] = float4(mul(c.xyz, mixer), climb(c.w), (int(id.x) - 9) % 4);
			}`, shaderRun{flags: settings("mixer=1,2,3,4,5,6", "limit=3")}, func(x, y int) rgba {
			c := m.At(x, y)
			for c[3] <= 3 {
				c[3] = c[3]*2 + 0.125
			}
			return rgba{c[0] + 3*c[1] + 5*c[2], 2*c[0] + 4*c[1] + 6*c[2], c[3], float32(((x-9)%4 + 4) % 4)}
		}}, []string{"-V", "-D", "-e", "main", "-Os"}},
		{formCase{"down.frag", `#version 450
			layout(location = 0) in vec2 uv;
			layout(location = 0) out vec4 colour;
			layout(binding = 0) uniform sampler2D src;
			void main() { colour = vec4(texture(src, uv).x, gl_FragCoord.y, dFdy(gl_FragCoord.y), uv.y); }`, shaderRun{},
			func(x, y int) rgba { return rgba{m.At(x, y)[0], float32(y) + 0.5, 1, (float32(y) + 0.5) / 14} }}, []string{"-V", "-g0"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			testkit.Write(t, dir, c.name, c.text)
			testkit.Run(t, dir, "glslangValidator", append(c.flags, c.name, "-o", c.name+".spv")...)
			c.run.path = filepath.Join(dir, c.name+".spv")
			c.run.size = formSize
			c.run.pictures = []*pixel.Image{m}
			rig.expect(t, c.run, autoAPI, filterStep, c.want)
		})
	}
}

func TestTranslationsHaveEveryImageFormat(t *testing.T) {
	testkit.Slow(t, "it builds a kernel for each of 39 formats")
	rig := newShaderRig(t)
	testkit.Must(t, rig.onGL(func() error { return shaderFormats(rig.engine, "shaders:opencl") }))
}

func TestPinsOfSkippedChannelsAreNamedUnused(t *testing.T) {
	rig := newShaderRig(t)
	path := testkit.Write(t, t.TempDir(), "second.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p); }")
	run := shaderRun{path: path, size: formSize, pictures: []*pixel.Image{pixel.Pattern(formSize, pixel.RGBA32F, 1)}}
	testkit.Must(t, rig.onGL(func() error {
		defer rig.engine.Unload()
		chain := rig.start(run, workspace.GLShaders)
		return chain.do(func() error {
			if ins, _ := chain.w.Nodes[0].Pins(); len(ins) != 2 || ins[0].Name != "unused" || ins[1].Name != "iChannel1" {
				t.Errorf("the pins are %v", ins)
			}
			return nil
		}).err
	}))
}

func TestArraysAndStructsStartAsZeroInEachIteration(t *testing.T) {
	path := testkit.Write(t, t.TempDir(), "zeros.frag", `
		struct Hit { float distance; vec2 at; };
		void mainImage(out vec4 color, vec2 p) {
			for (int i = 0; i < 3; i++) {
				float counts[4];
				Hit hit, hits[2];
				color += vec4(++counts[int(p.x) % 4], ++hit.at.y, ++hits[int(p.y) % 2].distance, 1);
			}
		}`)
	newShaderRig(t).expect(t, shaderRun{path: path, size: formSize}, bothAPIs, 0, func(int, int) rgba { return rgba{3, 3, 3, 1} })
}
