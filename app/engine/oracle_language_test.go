package engine

import (
	"path/filepath"
	"testing"

	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/testkit"
)

// The references in this file are worked out from the rules of GLSL. The shaders run only on OpenCL, since Mesa gets some wrong.

const languageStart = `#version 450
	layout(local_size_x = 4, local_size_y = 2) in;
	layout(binding = 0, rgba32f) writeonly uniform image2D dst;
	#define p ivec2(gl_GlobalInvocationID.xy)
	`

// checkEachBuild runs shaders from their source, as stripped modules and as optimised modules.
func checkEachBuild(t *testing.T, cases []formCase) {
	dir := t.TempDir()
	checkForms(t, dir, bothAPIs[1:], cases)
	rig := newShaderRig(t)
	for _, c := range cases {
		for _, flag := range []string{"-g0", "-Os"} {
			t.Run(c.name+flag, func(t *testing.T) {
				testkit.Write(t, dir, c.name, c.text)
				c.run.path = filepath.Join(dir, c.name+flag+".spv")
				c.run.size = formSize
				testkit.Run(t, dir, "glslangValidator", "-V", flag, c.name, "-o", c.run.path)
				rig.expect(t, c.run, bothAPIs[1:], filterStep, c.want)
			})
		}
	}
}

func TestTranslationsKeepTheOrderOfEffects(t *testing.T) {
	checkEachBuild(t, []formCase{
		{"choices.comp", languageStart + `float seed;
			float next() { return ++seed; }
			void main() {
				seed = 10;
				bool on = p.x > 2;
				float a = (on ? next() : 0) + seed;
				on ? next() : 0;
				float b = seed + (on ? next() : next());
				float c = mix(0., on ? next() : 2., p.y < 0);
				imageStore(dst, p, vec4(a, b, c, seed));
			}`, shaderRun{}, func(x, _ int) rgba {
			if x > 2 {
				return rgba{22, 25, 0, 14}
			}
			return rgba{10, 21, 0, 11}
		}},
		{"results.comp", languageStart + `float seen;
			void choose(bool on, out float x) { if (on) x = 1; else x = 2; seen = x; }
			void main() { float x = 7; choose(p.x > 2, x); imageStore(dst, p, vec4(x, seen, 0, 1)); }`, shaderRun{}, func(x, _ int) rgba {
			if x > 2 {
				return rgba{1, 1, 0, 1}
			}
			return rgba{2, 2, 0, 1}
		}},
		{"copies.comp", languageStart + `void main() {
				int rows[2][2] = int[][](int[](1, 5), int[](0, 7));
				int row[2] = int[](p.x % 2, 0);
				row = rows[row[0]];
				rows[rows[0][0] - 1] = int[](2, p.y);
				imageStore(dst, p, vec4(row[0], row[1], rows[0][1], rows[1][1]));
			}`, shaderRun{}, func(x, y int) rgba { return rgba{float32(1 - x%2), float32(5 + x%2*2), float32(y), 7} }},
		{"precise.comp", languageStart + `void main() {
				float a = 1.1 + p.x * 0.37;
				precise float square = a * a;
				precise float rest = a * a - square;
				imageStore(dst, p, vec4(rest != 0, 0, 0, 1));
			}`, shaderRun{}, func(int, int) rgba { return rgba{0, 0, 0, 1} }},
	})
}

func TestBitCountsAreSigned(t *testing.T) {
	checkEachBuild(t, []formCase{
		{"bits.comp", languageStart + `void main() {
				uint u = uint(p.x) | 256u;
				imageStore(dst, p, vec4(min(bitCount(u), -7), max(findLSB(u & 0u), -3), min(findMSB(u), -2), bitCount(u >> 8) - 2));
			}`, shaderRun{}, func(int, int) rgba { return rgba{-7, -1, -2, -1} }},
	})
}

func TestTranslationsReachTheComponentsOfSharedVectors(t *testing.T) {
	checkEachBuild(t, []formCase{
		{"components.comp", languageStart + `shared uvec2 sums[2];
			shared ivec3 least;
			void main() {
				if (gl_LocalInvocationIndex < 2) sums[gl_LocalInvocationIndex].y = 0;
				if (gl_LocalInvocationIndex == 2) least.z = 0;
				if (gl_LocalInvocationIndex == 3) least.x = 9;
				barrier();
				atomicAdd(sums[p.x % 2].y, gl_LocalInvocationIndex);
				atomicMin(least.z, -p.x);
				barrier();
				imageStore(dst, p, vec4(sums[0].y, sums[1].y, least.zx));
			}`, shaderRun{}, func(x, _ int) rgba { return rgba{12, 16, -float32(x | 3), 9} }},
	})
}

func TestSpecializationConstantsMayBeVectors(t *testing.T) {
	checkEachBuild(t, []formCase{
		{"vectors.comp", languageStart + `layout(local_size_x_id = 0) in;
			layout(constant_id = 1) const int count = 3;
			const ivec2 doubled = ivec2(count, 5) * 2;
			void main() { imageStore(dst, p, vec4(ivec2(gl_WorkGroupSize.yx), doubled.yx - count)); }`,
			shaderRun{}, func(int, int) rgba { return rgba{2, 4, 7, 3} }},
	})
}

func TestAnOpenArrayHasRoomAfterOtherMembers(t *testing.T) {
	const text = languageStart + `layout(std430) buffer List { uint used; vec4 bounds[3]; vec4 items[]; } list;
		void main() { list.items[p.y * 24 + p.x] = vec4(p, 0, 0); imageStore(dst, p, vec4(list.items[p.y * 24 + p.x].xy, list.items.length(), 1)); }`
	withLength := func(length float32) func(x, y int) rgba {
		return func(x, y int) rgba { return rgba{float32(x), float32(y), length, 1} }
	}
	checkForms(t, t.TempDir(), bothAPIs, []formCase{
		{"state.comp", text, shaderRun{flags: nodeflag.RawFlags{Bind: []string{"list=state,count=500"}}}, withLength(500)},
		{"scratch.comp", text, shaderRun{flags: nodeflag.RawFlags{Bind: []string{"list=scratch"}}}, withLength(float32(formSize.Pixels()))},
	})
}
