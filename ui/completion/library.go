package completion

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
)

// BuiltInSymbols holds all that a language has built in. A function has a Symbol for each overload, with the likeliest first.
type BuiltInSymbols []Symbol

// These words are in no header, because the compilers know them.
const (
	cKeywords      = "break case const continue default else return struct switch while true false "
	openCLKeywords = cKeywords + "constant global inline kernel local private read_only read_write restrict sizeof static typedef volatile write_only"
	openCLTypes    = "bool char float half image2d_t image3d_t int long sampler_t short unsigned void"
	glslKeywords   = cKeywords + "buffer discard inout layout readonly shared uniform writeonly"
	glslTypes      = "bool float int uint void vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 " +
		"sampler2D image2D iimage2D uimage2D"
)

// LoadLibrary asks clang or glslang what the language has built in, which takes a few tenths of a second. If that fails, the
// library still has the keywords and the basic types.
func LoadLibrary(language source.Language) (BuiltInSymbols, error) {
	readHeader := clc.StandardHeader
	library := slices.Concat(symbolsNamed(Keyword, openCLKeywords), symbolsNamed(Type, openCLTypes))
	if language == source.GLSL {
		readHeader = shader.StandardHeader
		library = slices.Concat(symbolsNamed(Keyword, glslKeywords), symbolsNamed(Type, glslTypes))
	}

	header, err := readHeader()
	declared := slices.DeleteFunc(scanDeclarations(header), func(s Symbol) bool { return internalName.MatchString(s.Name) })
	for i := range declared {
		declared[i].Type = withoutUnderscores(declared[i].Type)
		for j, param := range declared[i].Params {
			declared[i].Params[j] = withoutUnderscores(param)
		}
	}
	return append(library, mergeOverloads(declared)...), err
}

func symbolsNamed(kind SymbolKind, names string) (symbols []Symbol) {
	for name := range strings.FieldsSeq(names) {
		symbols = append(symbols, Symbol{Name: name, Kind: kind})
	}
	return symbols
}

// internalName matches the compiler's own names, and those of vendors' extensions.
var internalName = regexp.MustCompile(`^(_|cl_|cles_|intel_|amd_|arm_|CLK_AVC_|gl_Max)`)

// withoutUnderscores spells __global as global.
func withoutUnderscores(declaration string) string { return strings.ReplaceAll(declaration, "__", "") }

var (
	vectorWidth = regexp.MustCompile(`\b(u?(?:char|short|int|long)|half|float|double|[biud]?vec|d?mat)(2|3|4|8|16)\b`)
	// These match the overloads that are least and most likely to be wanted.
	unlikelyOverload = regexp.MustCompile(`half|double|\bd(vec|mat)|64|f16|_depth|_msaa|_array|Array|Shadow|Rect|MS|Cube|Buffer|image1d|1D`)
	likelyOverloads  = []*regexp.Regexp{regexp.MustCompile(`\b(image2d_t|sampler2D|image2D)\b`), regexp.MustCompile(`\b(float|vec)`), regexp.MustCompile(`\bint`)}
)

// mergeOverloads lists once, with N for the width, the overloads that differ only in the width of their vectors. It sorts the
// symbols by name, and the overloads by how likely they are to be wanted.
func mergeOverloads(symbols []Symbol) []Symbol {
	var merged []Symbol
	indexOf := map[string]int{} // By a declaration with N for its width.
	rankOf := map[string]int{}
	for _, s := range symbols {
		general := s.withAnyWidth()
		key := general.Declaration()
		i, seen := indexOf[key]
		switch {
		case !seen:
			indexOf[key] = len(merged)
			merged = append(merged, s)
		case merged[i].Declaration() != s.Declaration():
			merged[i] = general
		}
	}

	for _, s := range merged {
		rankOf[s.Declaration()] = overloadRank(s)
	}
	slices.SortStableFunc(merged, func(a, b Symbol) int {
		if a.Name != b.Name {
			return cmp.Compare(a.Name, b.Name)
		}
		return cmp.Compare(rankOf[a.Declaration()], rankOf[b.Declaration()])
	})
	return merged
}

// withAnyWidth returns a function with N in place of the width of its vectors, if they all have one width.
func (s Symbol) withAnyWidth() Symbol {
	vectors := vectorWidth.FindAllStringSubmatch(s.Type+" "+strings.Join(s.Params, " "), -1)
	if s.Kind != Function || slices.ContainsFunc(vectors, func(v []string) bool { return v[2] != vectors[0][2] }) {
		return s
	}
	s.Type = vectorWidth.ReplaceAllString(s.Type, "${1}N")
	s.Params = slices.Clone(s.Params)
	for i, param := range s.Params {
		s.Params[i] = vectorWidth.ReplaceAllString(param, "${1}N")
	}
	return s
}

func overloadRank(s Symbol) int {
	params := strings.Join(s.Params, " ")
	if unlikelyOverload.MatchString(params) {
		return len(likelyOverloads) + 1
	}
	if i := slices.IndexFunc(likelyOverloads, func(likely *regexp.Regexp) bool { return likely.MatchString(params) }); i >= 0 {
		return i
	}
	return len(likelyOverloads)
}
