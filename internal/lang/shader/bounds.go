package shader

import (
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/lang/usage"
)

// variablePart is the part of a global variable of which a value is a copy, or to which a pointer points.
type variablePart struct {
	variable spirv.ID
	indexes  []int
}

// findBounds gives each uniform the side of the invocation's position that it is first compared with, as in p.x >= size.x.
func (s *Stage) findBounds() {
	origins := map[spirv.ID]variablePart{}
	for _, v := range s.Variables {
		origins[v.Word(1)] = variablePart{variable: v.Word(1)}
	}
	isTwoDimensional := s.Dimensions(s.Entry) == 2

	for _, in := range s.Code(s.Entry.Function) {
		from, known := origins[in.Word(2)]
		switch op := in.Op; {
		case op == spirv.OpStore:
			if _, assigned := origins[in.Word(0)]; !assigned {
				origins[in.Word(0)] = origins[in.Word(1)]
			}
		case !known:
		case op == spirv.OpLoad, op == spirv.OpVectorShuffle, op == spirv.OpCompositeConstruct, op >= spirv.OpConvertFToU && op <= spirv.OpBitcast:
			if op == spirv.OpCompositeConstruct { // A vector that starts with a component stands for the component's whole vector.
				from.indexes = from.indexes[:max(len(from.indexes)-1, 0)]
			}
			origins[in.Result()] = from
		case op == spirv.OpCompositeExtract, op.IsAccessChain():
			for _, word := range in.From(3) {
				index := int(word)
				if op != spirv.OpCompositeExtract {
					index, _ = s.Index(word)
				}
				from.indexes = append(slices.Clip(from.indexes), index)
			}
			origins[in.Result()] = from
		case op >= spirv.OpUGreaterThan && op <= spirv.OpSLessThanEqual, op >= spirv.OpFOrdLessThan && op <= spirv.OpFUnordGreaterThanEqual:
			s.noteComparison(from, origins[in.Word(3)], isTwoDimensional)
		}
	}
}

func (s *Stage) noteComparison(position, limit variablePart, isTwoDimensional bool) {
	if which, _ := s.BuiltInOf(position.variable); which != spirv.GlobalInvocationID {
		return
	}
	axis := usage.XY
	switch {
	case slices.Equal(position.indexes, []int{0}) && isTwoDimensional:
		axis = usage.X
	case slices.Equal(position.indexes, []int{1}):
		axis = usage.Y
	}

	for i := range s.Declared {
		u := &s.Declared[i]
		holdsLimit := u.Variable == limit.variable && slices.Equal(u.Indexes, limit.indexes[:min(len(u.Indexes), len(limit.indexes))])
		if holdsLimit && u.Bound == usage.NoAxis {
			u.Bound = axis
		}
	}
}
