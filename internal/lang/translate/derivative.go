package translate

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/spirv"
)

// GL shades pixels in quads of 2x2, and a derivative is the difference between neighbours in a quad. Work-items cannot exchange
// values where only some of them take a branch. So one work-item runs the shader three times: for its neighbour in the same row,
// for its neighbour in the same column, and for its own pixel. The first two runs only record the operand of each derivative,
// and the compiler drops all of them that does not lead to an operand.

// maxTurnsInLoop is how often a pixel may take one derivative that lies in a loop. After that the result is NaN.
const maxTurnsInLoop = 64

// derivativeSites counts the instructions that take a derivative.
type derivativeSites struct {
	count  int
	inLoop bool
}

// quad returns the variable that holds what the runs for the neighbours have recorded.
func (s *stage) quad() *variable {
	return s.special(variable{name: "neighbours", t: intType, cType: clc.QuadType + " *"})
}

// countDerivatives notes that the instruction in hand takes that many derivatives.
func (f *function) countDerivatives(count int) {
	f.derivatives = min(f.derivatives+count, maxTurnsInLoop+1)
	f.translator.derivatives.inLoop = f.translator.derivatives.inLoop || count > 0 && f.inLoop() || f.derivatives > maxTurnsInLoop
}

func (f *function) derivative(in spirv.Instruction) expression {
	value := f.use(in.Word(2))
	f.require(f.Entry.Model == spirv.Fragment && f.typeName(value.t.Scalar()) == "float" && value.t.Kind != spirv.Matrix)
	if slices.ContainsFunc(f.Declared, func(u shader.Uniform) bool { return u.Writes && u.Type.Opaque != shader.Attachment }) {
		f.refuse("it takes a derivative, and also writes to a buffer or an image")
	}
	site := code(fmt.Sprint(f.translator.derivatives.count))
	f.translator.derivatives.count++
	f.countDerivatives(1)

	name := []string{"glsl_dFdx", "glsl_dFdy", "glsl_fwidth"}[(in.Op-spirv.OpDPdx)%3]
	f.willHaveEffect()
	result := narrowed(call(float4Type, f.helper(name, nil), f.quad().value(), site, f.widened(value)), value.t)
	return f.copyToTemporary(result)
}

// quadType returns the definition of the type that the helpers for derivatives work on.
func (t *translator) quadType() string {
	turns := maxTurnsInLoop
	if !t.derivatives.inLoop {
		turns = t.stage.entry.derivatives - t.derivatives.count + 1
	}
	return fmt.Sprintf(`#define GLSL_TURNS %d
typedef struct {
    int run;       // 0 and 1 for the neighbours in the row and in the column, and 2 for the pixel itself
    float2 toward; // on which side those neighbours are
    struct {
        int turns[3];
        float4 values[2][GLSL_TURNS];
    } sites[%d];
} %s;`, max(turns, 1), t.derivatives.count, clc.QuadType)
}
