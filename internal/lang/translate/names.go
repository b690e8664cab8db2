package translate

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/shader"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// keywords cannot be any name in OpenCL C. Some are macros.
var keywords = setOf(`auto break case const continue default do else enum extern for goto if inline register restrict return signed
	sizeof static struct switch typedef typeof union unsigned void volatile while asm true false kernel global local constant private
	generic pipe read_only write_only read_write vec_step complex imaginary linux unix main INFINITY NAN MAXFLOAT HUGE_VAL HUGE_VALF
	NULL CHAR_BIT MAX_WORK_DIM kernel_exec INTTYPE IMG_RO_AQ IMG_WO_AQ IMG_RW_AQ ATOMIC_FLAG_INIT ATOMIC_VAR_INIT`)

// reservedPattern matches the names of types, and the families of macros.
var reservedPattern = regexp.MustCompile(`^((bool|u?char|u?short|u?int|u?long|half|float|double)\d*|(size|ptrdiff|u?intptr|sampler|event|subgroup|image\w+|queue|ndrange|clk_event|reserve_id)_t|__\w*|_[A-Z0-9]\w*|_(cl|ks)_\w*|` +
	`(CLK|CL|FLT|DBL|HALF|FP|POCL|LLVM|CLANG|SUBGROUP|KERNELSCOPE|kernelscope|cl)_\w+|[SU]?(CHAR|SHRT|INT|LONG)_M(IN|AX)|` +
	`M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)(_[FH])?|as_(u?char|u?short|u?int|u?long|half|float|double)\d*)$`)

// builtInFunctions cannot be the name of a function, a type or a table, though a variable may hide them.
var builtInFunctions = setOf(`abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi barrier
	bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2 expm1 fabs fdim floor fma
	fmax fmin fmod fract frexp hadd hypot ilogb isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan
	isnormal isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max maxmag
	mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr prefetch printf radians remainder remquo
	rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh
	tanpi tgamma trunc upsample wait_group_events bit_reverse memcpy memmove memset to_global to_local to_private retain_event release_event
	create_user_event is_valid_event is_valid_reserve_id set_user_event_status capture_event_profiling_info cl_mem_fence_flags`)

var builtInFamily = regexp.MustCompile(`^((convert|native|half|fast|atom|atomic|get|read|write|async|work_group|workgroup|sub_group|subgroup|glsl|` +
	`as|bitfield|enqueue|ndrange|memory_order|memory_scope)_|(commit|reserve)_(read|write)_pipe$|memory_(order|scope)$|vload|vstore|d?mat\d)`)

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// plainName makes a name from a module into one that C accepts. It returns "" if nothing is left.
func plainName(name string) string {
	name, _, _ = strings.Cut(name, "(") // glslang adds the types of a function's parameters.
	name = notInName.ReplaceAllString(shader.UsersName(strings.TrimPrefix(name, "@")), "_")
	switch {
	case name == "":
	case name[0] <= '9' || reservedPattern.MatchString(name+"_"):
		name = "shader_" + strings.TrimLeft(name, "_")
	case keywords[name] || reservedPattern.MatchString(name):
		name += "_"
	}
	return name
}

// unusedName returns a name, with a number after it if it is taken.
func unusedName(name string, taken func(string) bool) string {
	unused := name
	for number := 2; taken(unused); number++ {
		unused = fmt.Sprintf("%s_%d", name, number)
	}
	return unused
}

// topLevelName reserves a name for a function, a type or a table.
func (t *translator) topLevelName(wanted string) string {
	name := plainName(wanted)
	if name == "" || builtInFunctions[name] || builtInFamily.MatchString(name) || name == "main_" {
		name = strings.TrimSuffix("shader_"+name, "_")
	}
	name = unusedName(name, func(candidate string) bool {
		t.spend(1)
		return t.names[candidate]
	})
	t.names[name] = true
	return name
}

// notInFileName matches what a #line cannot hold between its quotes.
var notInFileName = regexp.MustCompile(`[^\w .()+,=-]`)
