package builtins_test

// This file holds the OpenCL C from which random_test.go makes programs.
//
// Each work-item owns 16 uints and 16 floats in each address space, and touches those of another work-item only between two
// barriers. So no program has a race. Expressions have no side effects, apart from the counter k, which a statement changes at
// most once between two sequence points. Floats are clamped before they are stored, so none becomes infinite.

// randomHeader comes before the kernels. Its own kernel fills the input.
const randomHeader = `
#define OVERLOAD __attribute__((overloadable))
#define ALIGNED __attribute__((aligned(64)))
#define TAME(x) clamp(x, -4.0f, 4.0f)
#define AT(p, i) (*((p) + (i)))
#define SWAP(a, b) do { uint was = a; a = b; b = was; } while (0)
#define BOTH (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
typedef struct { uint head, body[2][3], tail; } record;
typedef struct shape { float4 corner; float sides[3]; record inner; } shape;
typedef union { uint4 words; float4 reals; uchar bytes[16]; } pun;
typedef struct { const uint n; } fixed;
typedef uint4 loose4 __attribute__((aligned(4)));
typedef struct { global uint *global_p; local uint *local_p; } holder;
enum { ROWS = 3, COLUMNS = (int)(2.5f * 2) };
constant uint table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
constant float weights[2][2] = {{0.3f, -1.7f}, {4.2f / 2, 0.9f}};

#define HELPERS(space) \
    OVERLOAD uint get(space const uint *, uint); \
    OVERLOAD space uint *same(space uint *p) { return p; } \
    OVERLOAD space float *same(space float p[]) { return &p[0]; } \
    OVERLOAD space uint *either(uint which, space uint *a, space uint *b) { if (which & 1) return a; return same(b); } \
    OVERLOAD void put(space uint *p, uint i, uint value) { p += i; *p ^= value + get(p - i, 15 - i); } \
    OVERLOAD uint sum(space const uint *p, space const uint *end) { uint s = 0; while (p < end) s += *p++; return s; } \
    OVERLOAD float lerp(space const float *p, float t) { return p[0] * t + p[1] * (1.0f - t); } \
    OVERLOAD uint get(space const uint *p, uint i) { return p[i]; }
HELPERS(global)
HELPERS(local)
HELPERS(private)

uint lookup(constant uint *p, uint i) { return i[p]; }
record reversed(record r) { SWAP(r.head, r.tail); return r; }
void split(uint value, uint *low, uint *high) { *low = value & 0xffff; high[0] = value >> 16; }
void wait(void) { barrier(BOTH); }
uint exchange(local uint *all, uint at, uint rounds) {
    if (rounds == 0) return 7;
    uint s = 0;
    for (uint i = 0;; i++) {
        wait();
        s += all[(at + 16 * i) & 127];
        wait();
        if (i + 1 >= rounds) return s;
    }
}

// @grid 16x1 @then kernel0
kernel void fill(global uint *input) // @bind scratch,count=16
{
    if (get_global_id(0) < 16) input[get_global_id(0)] = (get_global_id(0) + 1) * 0x9e3779b1u >> 7;
}
`

// randomKernelStart takes the number of the kernel and the name of the next one.
const randomKernelStart = `
// @grid 12x4 @then %[2]s
__attribute__((reqd_work_group_size(4, 2, 1)))
kernel void kernel%[1]d(global const uint *input, // @bind scratch
                        global uint *words%[1]d,  // @bind scratch,count=768
                        global float *reals%[1]d, // @bind scratch,count=768
                        global uint *total%[1]d)  // @bind scratch,count=1
{
    local uint local_words[128] ALIGNED, tile[16], votes;
    local float local_reals[128] ALIGNED;
    local ushort local_halves[8][8] ALIGNED;
    const int id = get_global_id(1) * 12 + get_global_id(0), lid = get_local_id(1) * 4 + get_local_id(0);
    const int global_size = 768, local_size = 128, private_size = 16;
    const int global_end = 768 - 16 * id, local_end = 128 - 16 * lid, private_end = 16;
    global uint *global_words = words%[1]d, *global_u = global_words + 16 * id, *total = total%[1]d;
    global float *global_f = &reals%[1]d[16 * id];
    local uint *local_u = local_words + 16 * lid;
    local float *local_f = local_reals + 16 * lid;
    uint private_u[16] ALIGNED, grid[ROWS][COLUMNS] = {{1, 2}, {id}};
    float private_f[16] ALIGNED;
    ushort private_halves[8] ALIGNED;
    for (int i = 0; i < 16; i++) {
        uint seed = input[i] * (2 * id + 1);
        global_u[i] = (local_u[i] = (private_u[i] = seed) >> 3) * 5;
        global_f[i] = (seed %% 1009) * 0.0013f;
        local_f[i] = (seed %% 997) * -0.0017f;
        private_f[i] = (seed %% 991) * 0.0031f;
    }
    uint a = private_u[1], b = id, k = a >> 5;
    float x = private_f[2], y = local_f[3];
    uint4 w = vload4(1, private_u);
    float4 v = vload4(2, global_f);
    float8 wide = vload8(0, local_f);
    shape s = {v, {x, y, 1}, {a, {{b}}, k}};
    pun both = {w};
    holder held = {global_u, local_u};
    global uint *global_list[2] = {global_u, global_u + 8};
    local uint *local_list[2] = {local_u, local_u + 8};
    if (lid == 0) votes = 0;
    barrier(BOTH);
`

// randomKernelEnd leaves all of a work-item's values in global memory.
const randomKernelEnd = `
    barrier(BOTH);
    uint rest[16] = {a, b, k, w.x, w.y, w.z, w.w, s.inner.head, s.inner.tail, both.words.x, both.words.y, both.words.z, both.words.w, votes};
    float more[16] = {x, y, v.x, v.y, v.z, v.w, s.sides[0], s.sides[1]};
    vstore8(wide, 1, more);
    for (int i = 0; i < 16; i++) {
        uint h = rest[i] + 3 * private_u[i] + 5 * local_u[i] + 7 * grid[i % ROWS][i % COLUMNS] + 11 * s.inner.body[i % 2][i % 3];
        h += 13 * as_uint(more[i]) + 17 * as_uint(private_f[i]) + 19 * as_uint(local_f[i]) + 23 * as_uint(s.corner[i % 4]);
        global_u[i] += 29 * h + 31 * as_uint(s.sides[2]);
    }
}
`

// randomFooter writes the picture that a node must have. It takes every kernel's buffers, so that none is used again before the end.
const randomFooter = `
kernel void finish(write_only image2d_t dst%s) { write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), 1.0f); }
`

const randomFooterParams = `,
    global const uint *words%[1]d /* @bind scratch */,
    global const float *reals%[1]d /* @bind scratch */,
    global const uint *total%[1]d /* @bind scratch */`

// grammar lists the ways to write each $symbol. Those before the first empty string have no cycle, and end a deep expansion.
//
// SPACE is an address space, which the symbols $words and $reals inherit, and which is chosen anew for any other symbol. SHARED is
// the same, but never private. LABEL is a name that is unique in the program.
var grammar = map[string][]string{
	// A pointer to the work-item's 16 uints, or to its 16 floats.
	"words": {
		"SPACE_u", "",
		"(&SPACE_u[0])", "($words + 3 - 3)", "(2 + $words - 2)", "same($words)", "either($uint, $words, $words)", "(&*$words)",
		"($test ? $words : $words)", "((void)$uint, $words)", "((SPACE uint *)(SPACE uchar *)$words)", "(&$words[5] - 5)",
		"(&((SPACE record *)$words)->head)", "(((SPACE record *)$words)->body[0] - 1)", "((SPACE uint *)(SPACE void *)$words)",
		"held.SHARED_p", "(&held)->SHARED_p", "SHARED_list[0]", "(SHARED_list[1] - 8)", "((SHARED uint *)(size_t)$words)",
	},
	"reals": {"SPACE_f", "", "same($reals)", "($test ? $reals : $reals)", "(&$reals[2] - 2)", "((SPACE float *)(SPACE float4 *)$reals)"},

	"index": {"3", "15", "(b & 15)", "(id % 16)", "", "($uint & 15)", "(int)($uint % 16)", "(uchar)($uint >> 28)", "(long)($uint & 7)"},
	"lane":  {"2", "(a & 3)", "", "($uint & 3)"},
	"test":  {"(a & 1)", "(id % 3 == 0)", "", "($uint < $uint)", "($float > 0.5f)", "($test && $test)", "($test || !$test)", "($words != 0)"},

	// Places that hold a uint or a float.
	"word": {
		"a", "b", "w.z", "s.inner.tail", "SPACE_u[7]", "",
		"$words[$index]", "$words[$index]", "(*$words)", "AT($words, $index)", "($index)[$words]", "grid[$uint % ROWS][$uint % COLUMNS]",
		"(*(grid + 1))[$lane]", "s.inner.body[$uint & 1][$uint % 3]", "(&s)->inner.head", "w[$lane]", "w.hi.x", "w.wzyx.s1", "both.words.y",
		"((SPACE uint4 *)$words)[$lane].y", "((SPACE uint4 *)$words)[1][$lane]", "((SPACE uint8 *)$words)->odd.lo.y",
		"((SPACE record *)$words)[$uint & 1].body[1][$uint % 3]", "((SPACE uint (*)[4])$words)[$lane][$lane]",
	},
	"real": {
		"x", "y", "v.w", "SPACE_f[9]", "",
		"$reals[$index]", "$reals[$index]", "(*($reals + $index))", "s.sides[$uint % 3]", "s.corner.z", "v[$lane]", "wide.hi.even.y",
		"((SPACE float4 *)$reals)[$lane].x", "((SPACE float2 *)$reals)->s1",
	},
	"quad": {"v", "s.corner", "wide.lo", "wide.odd.wzyx", "", "((SPACE float4 *)$reals)[$lane]", "(*(SPACE float8 *)$reals).even"},

	// Values.
	"uint": {
		"a", "b", "77u", "input[5]", "SPACE_u[2]", "",
		"$word", "$word", "$word", "($uint + $uint)", "($uint * 31u ^ $uint)", "($uint / ($uint | 1))", "(-$word)", "($test ? $uint : $uint)",
		"input[$index]", "table[$index]", "lookup(table + 1, $lane)", "get($words, $index)", "sum(SPACE_u + 2, SPACE_u + $index)",
		"(uint)both.bytes[$index]", "(uint)((SPACE uchar *)$words)[$uint & 63]", "as_uint($float)", "(uint)(int)TAME($float)",
		"convert_uint_sat($float)", "mul24($uint & 255, 9u)", "vload3($lane, $words).z", "vload2($lane, table).y", "reversed(s.inner).head",
		"(uint)sizeof($words[99])", "(uint)(&SPACE_u[$index] - SPACE_u)", "((uint4)SPACE_u[$index]).y", "(uint2)($uint, $uint).y", "rotate($uint, $uint)",
		"(uint)(get_group_id(0) + get_num_groups(1) * get_global_size(0))",
	},
	"float": {
		"x", "y", "0.7f", "SPACE_f[4]", "",
		"$real", "$real", "($real * $real + $float)", "($float - $real * $real)", "($real * $real - $real * $real)", "(-($real * y) + $real)",
		"($float / (1.0f + fabs($float)))", "mad($real, $real, $float)", "weights[$uint & 1][$uint & 1]", "lerp($reals, $real)",
		"(float)($uint & 7)", "($test ? $float : $float)", "dot($quad, $quad)", "($vector).y", "($real * ($uint & 3) + 1)",
	},
	"vector": {
		"v", "wide.hi", "(float4)x", "",
		"$quad", "(float4)SPACE_f[$index]", "(float4)*$reals", "(float4)($float)", "(float4)($real, $quad.zx, $float)", "($quad * $real + $vector)", "($vector - $quad * $quad)",
		"vload4($lane, $reals)", "(float4)(vload3($lane, $reals), 1)", "$quad.xxwy", "convert_float4(w & 3)", "(v < $quad ? $vector : $vector)",
		"(float4)-$real", "(float4)(float)($word & 3)",
	},

	// Statements that work-items may run independently.
	"statement": {
		"a += b;", "SPACE_u[k++ & 15] ^= a;", "",
		"$word = $uint;", "$word += $uint;", "$word++;", "--$word;", "$word %= $uint | 1;", "$word >>= $lane;",
		"$real = TAME($float);", "$real += TAME($float) * TAME($float);", "$real -= (TAME($real) * 0.3f);", "$real *= TAME($float) * 0.21f;",
		"$real += -(TAME($real) * 0.3f);", "$real += TAME($real) * 0.3f + 0.1f;", "$real += $uint & 3;",
		"$quad = TAME($vector);", "$quad += TAME($vector) * 0.37f;", "$quad += TAME($real) * 0.37f;", "$quad.zx = TAME($vector).lo;", "$quad.hi.yx *= 0.9f;",
		"$words[k++ & 15] += $uint;", "k += $words[$index]--;", "$words[(k += 3, k & 15)]++;", "grid[++k % ROWS][$lane] |= $uint;",
		"w[k-- & 3] -= $uint;", "$word = $uint, $word ^= $uint;", "k = ($word = $uint) + 1;", "$test ? $word++ : $word--;", "(void)($test && ($word += 2));",
		"((SPACE uchar *)$words)[$uint & 63] += 3;", "both.bytes[$index] = $uint;", "both.reals.z = TAME($float);", "w.xz = w.yw / (w.lo | 1);",
		"s.inner = reversed(*(SPACE record *)$words);", "((SPACE record *)$words)[$uint & 1] = s.inner;", "SWAP(a, SPACE_u[id & 15]);",
		"*(SPACE loose4 *)($words + $lane) += w;", "put($words, $index, $uint);", "split($uint, &b, &grid[1][$lane]);", "{ uint low, high[1]; split($uint, &low, high); a += low * *high; }",
		"{ SPACE uint *p = $words, *q = p + 9; *p++ += 1; *--q ^= 5; p += 2; p[-1] += q[1]; p = q; p[7] = $uint; }",
		"{ SPACE uint *p; p = $words; for (SPACE uint *end = p + 4; p != end; ++p) *p += $uint; }",
		"{ SPACE uint *p = 0, *q; if ($test) q = p = $words; if (p) q[$index] += *p; }",
		"{ SHARED uint *p = $words, **handle = &p; *handle += 2; (*handle)[1] += p[0]; }", "{ held.SHARED_p++; *held.SHARED_p-- += 1; }",
		"{ uint *p = $test ? &a : &s.inner.tail; *p += 9; }", "{ constant uint *p = &table[$lane]; a += *++p; }",
		"{ float4 part; part.xy = v.zw; part.hi = (float2)(x, y); v = part.wxyz; }", "{ int unused; record r; (void)unused; r.body[1][2] = $uint; a += r.body[1][2]; }",
		"{ record record = *(s.inner.head & 1 ? &s.inner : &(&s)->inner); a += (&record)->body[1][b % 3]; }",
		"{ fixed list[2] = {{a}, {b}}, picked = list[$uint & 1]; b += picked.n; }", "{ uint (*rows)[COLUMNS] = grid; rows++; (*rows)[$lane] += rows[1][1]; }",
		"{ uint a = b + 1, list[] = {a, $uint, 3}; b ^= list[a % 3]; }", "{ struct { uint n[2]; } unnamed = {{a, b}}; b += unnamed.n[$uint & 1]; }",
		"vstore4(w + $uint, $lane, $words);", "vstore3(TAME($vector).xyz, k++ & 3, $reals);", "wide = vload8($uint & 1, $reals);",
		"{ half *h = (half *)private_halves; vstore_half4(TAME($vector), 1, h); y = vload_half(4 + $lane, h); }",
		"{ local half *h = (local half *)local_halves[lid]; vstorea_half3_rtz(TAME($vector).xyz, 1, h); v.xyz = vloada_half3(1, h); }",
		"k += atomic_add(&((SHARED uint *)$words)[$index], $uint);", "k ^= atomic_cmpxchg((SHARED uint *)$words + $index, $uint, 5);",
		"k += atomic_xchg((volatile SHARED uint *)$words, $uint);", "atomic_add(total, $uint);", "atomic_add(&votes, $uint);",
		"{ float t = fract(TAME($float), &$reals[$index]); x = t; }", "{ float c, t = sincos(TAME($float), &c); y = t * c; }",
		"{ int e; x = frexp($float, &e); a += e; }", "{ float4 t = modf(TAME($vector), (SPACE float4 *)$reals + $lane); v = t; }",
		"if ($test) $statement", "if ($test) { $statement } else $statement", "{ $statement $statement }",
		"for (int i = 0; i < 3; i++) { $statement if ($test) continue; $words[i] += i; if ($test) break; }",
		"{\n#pragma unroll\nfor (int i = 0; i < 2; i++) $statement\n}", "for (uint n = $lane; n--;) $statement", "do $statement while (0);",
		"switch ($lane) { case 0: $statement case 1 + 1: $statement break; default: $statement }",
		"{ if ($test) goto LABEL; $statement LABEL: $statement }", "{ int again = 2; LABEL: $statement if (--again) goto LABEL; }",
	},

	// A number from 0 to 3 that is the same in all of a group's work-items. The check can tell that for only some of them.
	"uniform": {"2", "(get_group_id(0) & 3)", "(input[3] & 3)", "(input[get_group_id(1)] >> 4 & 3)", "((id - get_local_id(0)) / 4 % 3)"},

	// Statements that all of a group's work-items run together.
	"together": {
		"$statement", "",
		"{ barrier(CLK_LOCAL_MEM_FENCE); k += local_words[$uint & 127]; barrier(CLK_LOCAL_MEM_FENCE); }",
		"{ barrier(CLK_GLOBAL_MEM_FENCE); k += global_words[16 * (id ^ 1) + $index]; wait(); }",
		"k += exchange(local_words, k, $uniform);",
		"{ event_t e = async_work_group_copy(tile, input, 16, 0); wait_group_events(1, &e); a += tile[$index]; wait(); }",
		"{ event_t e = async_work_group_strided_copy(tile, input + 1, 4, 3, 0); wait_group_events(1, &e); a += tile[$lane]; wait(); }",
		"for (uint round = 0; round < $uniform; round++) { $together wait(); }",
		"for (uint round = 0; round < 3; round++) { wait(); if (round == $uniform) break; $statement wait(); }",
		"if ($uniform & 1) { wait(); $together wait(); }",
	},

	// Statements with one access out of bounds, mostly by a single element.
	"bad read": {
		"a += $words[SPACE_end];", "x = $reals[SPACE_end - SPACE_size - 1];", "a += grid[1][COLUMNS + $lane];", "a += table[16 + $index];",
		"a += input[-1 - (int)$lane];", "w += vload4(0, $words + SPACE_end - 3);", "a += ((SPACE record *)($words + SPACE_end))->head;",
		"y = s.sides[3 + $lane];", "a += w[4 + $lane];", "a += held.global_p[1 << 28];", "{ SPACE uint *p = $words + SPACE_end - 1; a += *++p; }",
	},
	"bad write": {
		"$words[SPACE_end] = $uint;", "$reals[SPACE_end - SPACE_size - 1] += 1;", "grid[ROWS + $lane][0]++;", "s.inner.body[1][3 + $lane] = 1;",
		"vstore2(v.xy, 0, $reals + SPACE_end - 1);", "atomic_inc((SHARED uint *)$words + SHARED_end);", "x = fract(y, $reals + SPACE_end);",
		"((SPACE uint4 *)($words + SPACE_end))->y = 1;", "((SPACE uchar *)$words)[4 * SPACE_end] = 1;", "local_list[1][-(1 << 20)] = 1;",
	},
}
