package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// productions lists the ways to make an expression of each type. <T> stands for another expression of the type T. They are chosen
// so that GLSL defines every result, and so that every float is a small multiple of 1/8, which no rounding can change.
// bitCount gets no uint, because NVIDIA's GL then takes the result for unsigned. TestBitCountsAreSigned has that case.
var productions = map[string][]string{
	"int": {
		"(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> * 1103515245 + 12345 & 0x7fffffff)", "(<int> / (<int> & 7 | 1))",
		"((<int> & 1023) % 7)", "(<int> >> (<int> & 15))", "(<int> << (<uint> & 15u))", "(<int> ^ ~<int>)", "(- <int>)", "abs(<int> >> 1)", "sign(<int>)",
		"min(<int>, <int>)", "clamp(<int>, -5, 9)", "int(<float>)", "int(<uint>)", "int(<bool>)", "(<bool> ? <int> : <int>)", "<ivec2>.y",
		"bitCount(<int>)", "findMSB(<int>)", "findLSB(<uint>)", "findMSB(<uint>)", "bitfieldExtract(<int>, <int> & 7, <int> & 15)",
		"list[<int> & 3]", "int[](3, 1, 4, 1)[<int> & 3]", "sum(list)", "pair(<int>)[1]", "thing.counts[<int> & 1]",
	},
	"uint": {
		"uint(<int>)", "(<uint> * <uint>)", "(<uint> / 3u)", "(<uint> % 5u)", "(<uint> >> 3)", "max(<uint>, <uint>)", "bitfieldReverse(<uint>)",
		"bitfieldInsert(<uint>, <uint>, 4, <int> & 7)", "packHalf2x16(abs(<vec3>.xy) + 1.)", "packUnorm4x8(floor(<vec3>.xyzx))", "floatBitsToUint(abs(<float>) + 1.)", "wide(<uint>, <uint>)",
	},
	"float": {
		"tame(<float> + <float>)", "tame(<float> * <float>)", "(- <float>)", "mod(<float>, 2.)", "mod(<float>, -4.)", "fract(<float>)", "floor(<float>)", "ceil(<float>)",
		"trunc(<float>)", "roundEven(<float>)", "abs(<float>)", "sign(<float>)", "step(<float>, <float>)", "max(<float>, <float>)", "tame(mix(<float>, <float>, <float>))",
		"tame(smoothstep(4., -4., floor(<float>)))", "float(<int> & 7)", "float(<bool>)", "tame(dot(<vec3>, <vec3>))", "<vec3>[<uint> % 3u]", "<mat2>[<int> & 1].y",
		"tame(determinant(<mat2>))", "(<bool> ? <float> : <float>)", "whole(<float>)", "thing.weight",
	},
	"bool": {
		"(<int> < <int>)", "(<uint> >= <uint>)", "(<float> <= <float>)", "(<float> != <float>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(<bool> ^^ <bool>)", "(!<bool>)",
		"any(<bvec3>)", "all(<bvec3>)", "<bvec3>.y", "<bvec3>[<uint> % 3u]", "(<ivec2> == <ivec2>)", "(<mat2> != <mat2>)", "bool(<int> & 1)",
	},
	"bvec3": {"lessThan(<vec3>, <vec3>)", "not(<bvec3>)", "bvec3(<bool>, <bool>, true)", "equal(<bvec3>, <bvec3>)", "<bvec3>.zxy", "bvec3(<vec3>)"},
	"ivec2": {"ivec2(<int>, <int>)", "(<ivec2> * <int>)", "(<ivec2> - <ivec2>)", "(<ivec2> >> 2)", "<ivec2>.yx", "ivec2(<vec3>)", "max(<ivec2>, 0)"},
	"vec3": {
		"vec3(<float>, <float>, <float>)", "vec3(<float>)", "tame(<vec3> * <vec3>)", "tame(<vec3> - <float>)", "<vec3>.zzx", "tame(cross(<vec3>, <vec3>))",
		"mix(<vec3>, <vec3>, <bvec3>)", "clamp(<vec3>, -1., 2.)", "mod(<vec3>, 4.)", "vec3(<bvec3>)", "tame(vec3(<mat2> * <vec3>.xy, <float>))", "tame(vec3(<vec3>.yz * <mat2>, 1))",
		"tame(outerProduct(<vec3>, <vec3>.xy) * <vec3>.xz)", "tame(reflect(<vec3>, vec3(0, 1, 1)))", "faceforward(<vec3>, <vec3>, <vec3>)",
		"tame(inverse(mat3(1, 0, 0, <float>, 2, 0, <float>, <float>, -1)) * <vec3>)", "tame(transpose(mat3(<vec3>, <vec3>, <vec3>))[1])",
	},
	"mat2": {"mat2(<float>, <float>, <float>, <float>)", "mat2(<float>)", "tame(<mat2> * <mat2>)", "transpose(<mat2>)", "tame(<mat2> + <mat2> * 2.)", "tame(matrixCompMult(<mat2>, <mat2>))"},
}

var leaves = map[string][]string{
	"int": {"i", "j", "total", "p.x", "p.y", "3", "(-7)"}, "uint": {"u", "uint(p.x)", "4000000000u"}, "float": {"x", "y", "0.5", "(-2.25)"},
	"bool": {"b", "(p.x > p.y)"}, "bvec3": {"flags"}, "ivec2": {"p"}, "vec3": {"v", "thing.at"}, "mat2": {"m"},
}

// Statements that hold others have <block>, and @ is a name of their own. Each has at most one side effect on what it reads, since
// drivers differ in the order of several.
var (
	simpleStatements = []string{
		"i = <int>;", "j += <int>;", "u ^= <uint>;", "x = <float>;", "b = <bool>;", "v = <vec3>;", "v.zx = <vec3>.xy;", "v[u % 3u] = <float>;", "m = <mat2>;", "m[i & 1] = <vec3>.xy;",
		"flags = <bvec3>;", "flags.y = <bool>;", "list[j & 3] = <int>;", "thing = Thing(<vec3>, <float>, pair(<int>));", "thing.counts = pair(j++);", "swap(x, y);", "swap(v.x, thing.weight);",
		"i = bump(j) + 1;", "b = <bool> && bump(i) > 0;", "j = i++ * 2;", "y = x; x = <float>;", "if (<bool> && p.y == 3) return vec4(i & 255, x, 0, 1);",
	}
	nestedStatements = []string{
		"if (<bool>) <block>", "if (<bool>) <block> else <block>", "{ int i = 5; <block> j -= i; }",
		"for (int @ = 0; @ < 3 && <bool>; @++) { if (<bool>) continue; <block> if (<bool>) break; j += @; }",
		"{ int @ = 0; do { if (<bool>) continue; <block> } while (++@ < 3); }",
		"for (int @ = 0; @ < 4; @ += <bool> && bump(j) > 0 ? 1 : 2) { if (<bool>) continue; <block> }",
		"{ int @ = 2; while (@-- > 0) switch (<int> & 3) { case 0: <block> case 2: if (<bool>) break; i++; default: j++; break; case 3: continue; } }",
	}
)

const randomPrelude = `#version 430
layout(local_size_x = 8, local_size_y = 8) in;
writeonly uniform image2D dst;
struct Thing { vec3 at; float weight; int counts[2]; };
int total = 1;
float tame(float a) { return floor(clamp(a, -8., 8.) * 8.) / 8.; }
vec3 tame(vec3 a) { return floor(clamp(a, -8., 8.) * 8.) / 8.; }
mat2 tame(mat2 a) { return mat2(tame(a[0].xyy).xy, tame(a[1].xyy).xy); }
int[2] pair(int a) { return int[](a, a + 1); }
int sum(int a[4]) { a[0] += a[1]; return a[0] + a[3]; }
int bump(inout int a) { total += a & 3; return a++; }
void swap(inout float a, inout float b) { float kept = a; a = b; b = kept; }
float whole(float a) { float part; return modf(a, part) - part; }
uint wide(uint a, uint b) { uint high, low, carry; umulExtended(a, b, high, low); low = uaddCarry(low, b, carry); return high ^ low + carry; }
`

const randomFunction = `vec4 part%d(ivec2 p) {
int i = p.x - 3, j = p.y * 77, list[4] = int[](p.x, 2, p.y, 4); uint u = uint(p.x * p.y);
float x = p.x / 4. - 2., y = 1.5 - p.y / 8.; bool b = p.x %% 3 == 0; bvec3 flags = bvec3(b, p.y > 4, false);
vec3 v = vec3(y, x, 1); mat2 m = mat2(x, 1, -2, y); Thing thing = Thing(v.zxy, x, int[](1, i));
%s
uint hash = (uint(i) * 31u + uint(j)) * 31u + u + uint(total + list[0] + list[1] + list[2] + list[3] + thing.counts[1]);
return vec4(hash %% 1021u, x + 16. * y + thing.weight, dot(v + thing.at, vec3(1, 3, 9)) + dot(m[0] + 5. * m[1], vec2(1, 2)), dot(vec4(flags, b), vec4(1, 2, 4, 8)));
}
`

// shaderGenerator writes random shaders.
type shaderGenerator struct {
	*rand.Rand
	names int
}

var slotPattern = regexp.MustCompile(`<([a-z0-9]+)>`)

// expand picks one of the choices, and fills its slots.
func (g *shaderGenerator) expand(choices []string, depth int) string {
	g.names++
	text := strings.ReplaceAll(choices[g.IntN(len(choices))], "@", fmt.Sprint("n", g.names))
	return slotPattern.ReplaceAllStringFunc(text, func(slot string) string {
		switch kind := slot[1 : len(slot)-1]; {
		case kind == "block":
			return "{\n" + g.statements(2, depth-1) + "}"
		case depth <= 0 || g.IntN(5) == 0:
			return g.expand(leaves[kind], 0)
		default:
			return g.expand(productions[kind], depth-1)
		}
	})
}

func (g *shaderGenerator) statements(count, depth int) (text string) {
	for range count {
		if depth > 0 && g.IntN(3) == 0 {
			text += g.expand(nestedStatements, depth) + "\n"
		} else {
			text += g.expand(simpleStatements, 3) + "\n"
		}
	}
	return text
}

// shader returns a compute shader that runs another random function in each band of 8 rows.
func (g *shaderGenerator) shader(parts int) string {
	text := randomPrelude
	calls := ""
	for part := range parts {
		text += fmt.Sprintf(randomFunction, part, g.statements(10, 2))
		calls += fmt.Sprintf("if (p.y / 8 == %d) imageStore(dst, p, part%[1]d(ivec2(p.x, p.y %% 8)));\n", part)
	}
	return text + "void main() {\nivec2 p = ivec2(gl_GlobalInvocationID.xy);\n" + calls + "}\n"
}

// TestRandomShadersAgreeWithGL tries 6 seeds, or as many as KERNELSCOPE_TEST_SEEDS says.
func TestRandomShadersAgreeWithGL(t *testing.T) {
	const parts = 4
	seeds, _ := strconv.Atoi(os.Getenv("KERNELSCOPE_TEST_SEEDS"))
	rig := newShaderRig(t)
	for seed := range max(seeds, 6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := (&shaderGenerator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}).shader(parts)
			run := shaderRun{path: testkit.Write(t, t.TempDir(), "random.comp", text), size: pixel.Size{W: 16, H: 8 * parts}}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(text)
				}
			})
			oracle, err := rig.render(run, bothAPIs[0])
			testkit.Must(t, err)
			rig.expect(t, run, bothAPIs[1:], 0, oracle.At)
		})
	}
}
