package translate

import (
	"fmt"
	"io/fs"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

var uint4Type = uintType.Vector(4)

// includeSubgroups adds subgroup.h to the file.
func (s *stage) includeSubgroups() {
	if s.Entry.Model != spirv.GLCompute {
		s.refuse("it uses subgroups outside a compute shader")
	}
	s.define("subgroup.h", func() string {
		text, err := fs.ReadFile(s.headers, "subgroup.h")
		if err != nil {
			s.refuse("%v", err)
		}
		return strings.TrimSpace(string(text))
	})
}

// team returns the local memory that the functions of subgroup.h take.
func (s *stage) team() expression {
	words := &spirv.Type{Kind: spirv.Array, Len: s.Entry.Group[0] * s.Entry.Group[1], Elem: uintType}
	return s.special(variable{name: "team", t: words, space: "local"}).value()
}

// subgroupBuiltIn returns the value of a built-in variable about subgroups, or "" for any other.
func (s *stage) subgroupBuiltIn(which spirv.BuiltIn) string {
	below := func(limit string) string { return s.helper("glsl_lanesBelow", nil) + "(" + limit + ")" }
	between := func(from, to string) string { return "(" + below(to) + " & ~" + below(from) + ")" }
	const lane, nextLane = "subgroup_lane()", "subgroup_lane() + 1"
	switch which {
	case spirv.SubgroupSize:
		return s.helper("glsl_subgroupSize", nil) + "()"
	case spirv.NumSubgroups:
		return "subgroup_count()"
	case spirv.SubgroupID:
		return "subgroup_id()"
	case spirv.SubgroupLocalInvocationID:
		return lane
	case spirv.SubgroupEqMask:
		return between(lane, nextLane)
	case spirv.SubgroupGeMask:
		return between(lane, s.subgroupBuiltIn(spirv.SubgroupSize))
	case spirv.SubgroupGtMask:
		return between(nextLane, s.subgroupBuiltIn(spirv.SubgroupSize))
	case spirv.SubgroupLeMask:
		return below(nextLane)
	case spirv.SubgroupLtMask:
		return below(lane)
	}
	return ""
}

// subgroupOperation translates an operation across a subgroup.
func (f *function) subgroupOperation(in spirv.Instruction) expression {
	f.includeSubgroups()
	t := f.Type(in.Word(0))
	operands := f.operands(in) // The first is the scope.
	operand := func(i int) expression {
		f.require(i < len(operands))
		return operands[i]
	}
	lane := call(uintType, "subgroup_lane")
	size := code(f.subgroupBuiltIn(spirv.SubgroupSize))
	count := func(mask, limit expression) expression {
		return call(uintType, f.helper("glsl_countLanes", nil), mask, limit)
	}
	hasLane := func(mask, index expression) expression {
		mask = f.reusable(mask)
		index = f.reusable(index)
		return infix(t, count(mask, infix(uintType, index, "+", code("1"))), ">", count(mask, index))
	}

	// These need nothing from other invocations.
	switch in.Op {
	case spirv.OpGroupNonUniformInverseBallot:
		return hasLane(operand(1), lane)
	case spirv.OpGroupNonUniformBallotBitExtract:
		return hasLane(operand(1), operand(2))
	case spirv.OpGroupNonUniformBallotBitCount:
		limits := []expression{spirv.Reduce: size, spirv.InclusiveScan: infix(uintType, lane, "+", code("1")), spirv.ExclusiveScan: lane}
		return count(operand(1), limits[min(in.Word(3), 2)])
	case spirv.OpGroupNonUniformBallotFindLSB, spirv.OpGroupNonUniformBallotFindMSB:
		return call(t, f.helper("glsl_findLane", nil), operand(1), code(fmt.Sprint(in.Op == spirv.OpGroupNonUniformBallotFindMSB)))
	}

	f.requireUniformFlow()
	f.hasBarrier = true
	f.willHaveEffect()
	ballot := func(vote expression) expression {
		return f.copyToTemporary(call(uint4Type, "subgroup_ballot", f.team(), vote))
	}
	none := func(vote expression) expression { return infix(t, count(ballot(vote), size), "==", code("0")) }
	switch op := in.Op; {
	case op == spirv.OpGroupNonUniformElect:
		return infix(t, lane, "==", code("0"))
	case op == spirv.OpGroupNonUniformBallot:
		return ballot(operand(1))
	case op == spirv.OpGroupNonUniformAll:
		return none(not(operand(1)))
	case op == spirv.OpGroupNonUniformAny:
		return not(none(operand(1)))
	case op == spirv.OpGroupNonUniformAllEqual:
		value := f.reusable(operand(1))
		differs := infix(value.t.WithScalar(boolType), value, "!=", f.fromLane(value, code("0")))
		if value.t.Kind == spirv.Vector {
			differs = call(boolType, "any", differs)
		}
		return none(differs)
	case op == spirv.OpGroupNonUniformBroadcastFirst:
		return f.fromLane(operand(1), code("0"))
	case op >= spirv.OpGroupNonUniformIAdd && op <= spirv.OpGroupNonUniformLogicalXor:
		return f.eachComponent(operand(1), func(x expression) expression { return f.fold(in, x) })
	}

	other := f.signed(operand(2), false)
	switch in.Op {
	case spirv.OpGroupNonUniformShuffleXor:
		other = infix(uintType, lane, "^", other)
	case spirv.OpGroupNonUniformShuffleUp:
		other = infix(uintType, lane, "-", other)
	case spirv.OpGroupNonUniformShuffleDown:
		other = infix(uintType, lane, "+", other)
	case spirv.OpGroupNonUniformQuadBroadcast:
		other = infix(uintType, infix(uintType, lane, "&", code("~3u")), "|", other)
	case spirv.OpGroupNonUniformQuadSwap:
		other = infix(uintType, lane, "^", infix(uintType, other, "+", code("1")))
	default:
	}
	return f.fromLane(operand(1), other)
}

// asWord returns a scalar as one of the three types that subgroup.h takes.
func (f *function) asWord(x expression) expression {
	switch {
	case x.t.Kind == spirv.Bool:
		return f.convert(x, uintType)
	case x.t.Bits != 32:
		f.refuse("it has a subgroup operation on numbers that are not of 32 bits")
	}
	return x
}

// fromLane returns the value that another lane has.
func (f *function) fromLane(value, lane expression) expression {
	lane = f.reusable(lane)
	return f.eachComponent(value, func(x expression) expression {
		word := f.asWord(x)
		return f.convert(f.copyToTemporary(call(word.t, f.helper("glsl_subgroupShuffle", word.t), f.team(), word, lane)), x.t)
	})
}

// subgroupReduction is an operation that a subgroup applies across its lanes.
type subgroupReduction struct {
	name     string
	combine  string // in terms of a and b
	identity string
	operands signedness
}

var subgroupFolds = map[spirv.Op]subgroupReduction{
	spirv.OpGroupNonUniformIAdd: {"add", "a + b", "0", asUnsigned}, spirv.OpGroupNonUniformFAdd: {"add", "a + b", "0", notIntegers},
	spirv.OpGroupNonUniformIMul: {"mul", "a * b", "1", asUnsigned}, spirv.OpGroupNonUniformFMul: {"mul", "a * b", "1", notIntegers},
	spirv.OpGroupNonUniformSMin: {"min", "min(a, b)", "INT_MAX", asSigned}, spirv.OpGroupNonUniformSMax: {"max", "max(a, b)", "INT_MIN", asSigned},
	spirv.OpGroupNonUniformUMin: {"min", "min(a, b)", "UINT_MAX", asUnsigned}, spirv.OpGroupNonUniformUMax: {"max", "max(a, b)", "0", asUnsigned},
	spirv.OpGroupNonUniformFMin: {"min", "fmin(a, b)", "INFINITY", notIntegers}, spirv.OpGroupNonUniformFMax: {"max", "fmax(a, b)", "-INFINITY", notIntegers},
	spirv.OpGroupNonUniformBitwiseAnd: {"and", "a & b", "UINT_MAX", asUnsigned}, spirv.OpGroupNonUniformLogicalAnd: {"and", "a & b", "UINT_MAX", asUnsigned},
	spirv.OpGroupNonUniformBitwiseOr: {"or", "a | b", "0", asUnsigned}, spirv.OpGroupNonUniformLogicalOr: {"or", "a | b", "0", asUnsigned},
	spirv.OpGroupNonUniformBitwiseXor: {"xor", "a ^ b", "0", asUnsigned}, spirv.OpGroupNonUniformLogicalXor: {"xor", "a ^ b", "0", asUnsigned},
}

// foldTemplate combines the lanes from first to before end, for the operations and the ranges that subgroup.h lacks.
const foldTemplate = `static __attribute__((always_inline)) %[1]s %[2]s(subgroup_t team, %[1]s x, uint first, uint end) {
    %[1]s a = %[3]s;
    for (uint lane = 0; lane < glsl_subgroupSize(); lane++) {
        %[1]s b = %[4]s(team, x, lane);
        if (lane >= first && lane < min(end, subgroup_size())) a = %[5]s;
    }
    return a;
}`

// fold translates a reduction or a scan of a scalar.
func (f *function) fold(in spirv.Instruction, x expression) expression {
	how := subgroupFolds[in.Op]
	word := f.asWord(x)
	if how.operands != notIntegers {
		word = f.signed(word, how.operands == asSigned)
	}

	var folded expression
	covered := spirv.GroupOperation(in.Word(3))
	if covered <= spirv.InclusiveScan && (how.name == "add" || how.name == "min" || how.name == "max") {
		folded = call(word.t, []string{"subgroup_reduce_", "subgroup_scan_"}[covered]+how.name, f.team(), word)
	} else {
		cluster, _ := f.Index(in.Word(5))
		start := fmt.Sprintf("subgroup_lane() / %d * %[1]d", max(cluster, 1))
		ranges := []string{"0, UINT_MAX", "0, subgroup_lane() + 1", "0, subgroup_lane()", fmt.Sprintf("%s, %[1]s + %d", start, cluster)}
		f.require(covered <= spirv.ClusteredReduce)
		name := "glsl_subgroup_" + how.name + f.typeSuffix(word.t)
		f.translator.define(name, func() string {
			return fmt.Sprintf(foldTemplate, f.typeName(word.t), name, how.identity, f.helper("glsl_subgroupShuffle", word.t), how.combine)
		})
		folded = call(word.t, name, f.team(), word, code(ranges[covered]))
	}
	return f.convert(f.copyToTemporary(folded), x.t)
}
