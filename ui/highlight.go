package ui

import (
	"regexp"
	"strings"
	"sync"

	"example.com/kernelscope/internal/lang/source"
)

const tabSize = 4

// tint is the kind of a piece of OpenCL C or GLSL.
type tint uint8

const (
	plain tint = iota
	keyword
	typeName
	builtIn
	number
	literal
	comment
	annotation
	directive
	punctuation
)

var tintColors = func() (colors [punctuation + 1]uint32) {
	for t, hex := range [...]int{
		plain: 0xdcdfe4, keyword: 0xc792ea, typeName: 0x56c8d8, builtIn: 0x6cb6ff, number: 0xe5b567, literal: 0x98c379,
		comment: 0x808a9d, annotation: 0x98c379, directive: 0xf08d85, punctuation: 0xa3abbb,
	} {
		colors[t] = packed(rgb(hex), 1)
	}
	return colors
}()

func anyOf(patterns string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(strings.Fields(patterns), "|") + `)$`)
}

type wordKind struct {
	tint
	*regexp.Regexp
}

// wordKinds waits for its first use, since renders and workers start this package too.
var wordKinds = sync.OnceValue(func() []wordKind {
	return []wordKind{
		{keyword, anyOf(`(__)?(kernel|global|local|constant|private|generic|read_only|write_only|read_write) __attribute__ if else for while do switch
		case default break continue return goto const static inline extern volatile restrict typedef struct union enum sizeof vec_step`)},
		{typeName, anyOf(`(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)? void bool signed unsigned
		(size|ptrdiff|u?intptr|sampler|event|image[123]d(_array|_buffer)?(_depth)?)_t`)},
		{number, anyOf(`true false NULL NAN INFINITY MAXFLOAT (CLK|M|FLT|DBL|HALF)_[A-Z0-9_]+ U?(CHAR|SHRT|INT|LONG)_(MAX|MIN)`)},
		{builtIn, anyOf(`get_(global|local|group|num|work|image|sub_group)_\w+ (read|write)_image(f|i|ui|h) (convert|as)_(u?(char|short|int|long)|half|float|double)\w*
		(native|half|fast|atomic|atom|work_group|sub_group|async_work_group)_\w+ v(load|store)\w+ barrier (read_|write_)?mem_fence printf
		a?(sin|cos|tan)(h|pi)? atan2(pi)? sincos (exp|log)(2|10)? expm1 log1p pow[nr]? r?sqrt cbrt rootn hypot f?(abs|min|max) abs_diff clamp mix
		(smooth)?step sign copysign floor ceil round rint trunc fract fmod modf remainder fdim fma mad(24|_hi|_sat)? mul(24|_hi) r?hadd (add|sub)_sat
		dot cross length distance normalize degrees radians (bit)?select any all is(nan|inf|finite|normal|(not)?equal) signbit nan
		shuffle2? rotate clz popcount upsample ldexp frexp erfc? [tl]gamma nextafter`)},
	}
})

var shaderWordKinds = sync.OnceValue(func() []wordKind {
	return []wordKind{
		{keyword, anyOf(`layout uniform buffer shared in out inout readonly writeonly coherent volatile restrict precise precision (high|medium|low)p
		if else for while do switch case default break continue return const struct`)},
		{typeName, anyOf(`void bool u?int float double [diub]?vec[234] d?mat[234](x[234])? [iu]?(image|sampler)([123]D|Cube|Buffer)\w* atomic_uint`)},
		{number, anyOf(`true false gl_\w+`)},
		{builtIn, anyOf(`image(Load|Store|Size|Atomic\w+) texture\w* texelFetch\w* atomic[A-Z]\w+ barrier (groupM|m)emoryBarrier\w* subgroup\w+
		a?(sin|cos|tan)h? (exp|log)2? pow (inverse)?sqrt abs sign floor ceil round(Even)? trunc fract modf? min max clamp mix (smooth)?step fma
		ldexp frexp is(nan|inf) degrees radians dot cross length distance normalize reflect refract faceforward transpose inverse determinant
		outerProduct matrixCompMult (less|greater)Than(Equal)? (notE|e)qual any all not (un)?pack\w+ \w+BitsTo\w+ bitfield\w+ bitCount find[LM]SB`)},
	}
})

var tag = regexp.MustCompile(`@\w+`)

// columns is where a text without line ends stops if it starts at that column.
func columns(text string, column int) int {
	for _, r := range text {
		column++
		if r == '\t' {
			column = (column + tabSize - 1) / tabSize * tabSize
		}
	}
	return column
}

// highlight returns the tint of each column of each line.
func highlight(path, text string) [][]tint {
	kinds := wordKinds
	if source.IsGLSL(path) {
		kinds = shaderWordKinds
	}
	lines := [][]tint{nil}
	known := map[string]tint{}
	paint := func(piece string, t tint) {
		for _, r := range piece {
			line := &lines[len(lines)-1]
			if r == '\n' {
				lines = append(lines, nil)
			} else {
				for end := columns(string(r), len(*line)); len(*line) < end; {
					*line = append(*line, t)
				}
			}
		}
	}
	before := ""
	last := plain
	for at, piece := range source.Tokens(text) {
		t, seen := known[piece]
		if !seen {
			t = tintOf(piece, kinds())
			known[piece] = t
		}
		next := text[at+len(piece):]
		switch {
		case before == "#":
			t = directive
		case last == number && before == ".", piece == "." && (last == number || next != "" && '0' <= next[0] && next[0] <= '9'):
			t = number
		case t == builtIn && !strings.HasPrefix(strings.TrimLeft(next, " "), "("):
			t = plain
		}
		before = piece
		last = t
		if t == comment {
			done := 0
			for _, m := range tag.FindAllStringIndex(piece, -1) {
				paint(piece[done:m[0]], comment)
				paint(piece[m[0]:m[1]], annotation)
				done = m[1]
			}
			piece = piece[done:]
		}
		paint(piece, t)
	}
	return lines
}

func tintOf(piece string, kinds []wordKind) tint {
	first := piece[0]
	switch {
	case strings.HasPrefix(piece, "//") || strings.HasPrefix(piece, "/*"):
		return comment
	case first == '"' || first == '\'':
		return literal
	case '0' <= first && first <= '9':
		return number
	case first == '#':
		return directive
	case !source.InWord(rune(first)):
		return punctuation
	}
	for _, kind := range kinds {
		if kind.MatchString(piece) {
			return kind.tint
		}
	}
	return plain
}
