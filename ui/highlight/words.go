package highlight

import (
	"regexp"
	"strings"
	"sync"
)

// wordClass gives a kind to the words that match a pattern.
type wordClass struct {
	kind    Kind
	pattern *regexp.Regexp
}

// anyOf returns an expression that matches a whole word against any of the patterns, which are separated by white space.
func anyOf(patterns string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(strings.Fields(patterns), "|") + `)$`)
}

// The tables of words are compiled on first use, since renders and workers load this package too and never need them.
var openCLWords = sync.OnceValue(func() []wordClass {
	return []wordClass{
		{Keyword, anyOf(`
			(__)?(kernel|global|local|constant|private|generic|read_only|write_only|read_write) __attribute__ if else for
			while do switch case default break continue return goto const static inline extern volatile restrict typedef
			struct union enum sizeof vec_step`)},
		{Type, anyOf(`
			(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)? void bool signed unsigned
			(size|ptrdiff|u?intptr|sampler|event|image[123]d(_array|_buffer)?(_depth)?)_t`)},
		{Number, anyOf(`
			true false NULL NAN INFINITY MAXFLOAT (CLK|M|FLT|DBL|HALF)_[A-Z0-9_]+ U?(CHAR|SHRT|INT|LONG)_(MAX|MIN)`)},
		{BuiltIn, anyOf(`
			get_(global|local|group|num|work|image|sub_group)_\w+ (read|write)_image(f|i|ui|h)
			(convert|as)_(u?(char|short|int|long)|half|float|double)\w*
			(native|half|fast|atomic|atom|work_group|sub_group|async_work_group)_\w+ v(load|store)\w+ barrier
			(read_|write_)?mem_fence printf a?(sin|cos|tan)(h|pi)? atan2(pi)? sincos (exp|log)(2|10)? expm1 log1p pow[nr]?
			r?sqrt cbrt rootn hypot f?(abs|min|max) abs_diff clamp mix (smooth)?step sign copysign floor ceil round rint
			trunc fract fmod modf remainder fdim fma mad(24|_hi|_sat)? mul(24|_hi) r?hadd (add|sub)_sat dot cross length
			distance normalize degrees radians (bit)?select any all is(nan|inf|finite|normal|(not)?equal) signbit nan
			shuffle2? rotate clz popcount upsample ldexp frexp erfc? [tl]gamma nextafter`)},
	}
})

var glslWords = sync.OnceValue(func() []wordClass {
	return []wordClass{
		{Keyword, anyOf(`
			layout uniform buffer shared in out inout readonly writeonly coherent volatile restrict precise precision
			(high|medium|low)p if else for while do switch case default break continue return const struct discard
			varying attribute flat smooth noperspective invariant`)},
		{Type, anyOf(`
			void bool u?int float double [diub]?vec[234] d?mat[234](x[234])? [iu]?(image|sampler)([123]D|Cube|Buffer)\w*
			atomic_uint`)},
		{Number, anyOf(`
			true false gl_\w+`)},
		{BuiltIn, anyOf(`
			image(Load|Store|Size|Atomic\w+) texture\w* texelFetch\w* atomic[A-Z]\w+ barrier (groupM|m)emoryBarrier\w*
			subgroup\w+ a?(sin|cos|tan)h? (exp|log)2? pow (inverse)?sqrt abs sign floor ceil round(Even)? trunc fract
			modf? min max clamp mix (smooth)?step fma ldexp frexp is(nan|inf) degrees radians dot cross length distance
			normalize reflect refract faceforward transpose inverse determinant outerProduct matrixCompMult
			(less|greater)Than(Equal)? (notE|e)qual any all not (un)?pack\w+ \w+BitsTo\w+ bitfield\w+ bitCount find[LM]SB
			(dFd[xy]|fwidth)(Fine|Coarse)? IMG_\w+ get(From|To)Color`)},
	}
})
