package translate

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/lang/spirv"
)

// inputSupply says how a kernel finds the value of an input variable.
func (s *stage) inputSupply(id spirv.ID, t *spirv.Type) func(*kernel) string {
	which, isBuiltIn := s.BuiltInOf(id)
	name := cmp.Or(s.Name(id, spirv.NoMember), fmt.Sprint("number ", which))
	switch {
	case s.Entry.Model != spirv.GLCompute && (!isBuiltIn || which == spirv.FragCoord || which == spirv.VertexID):
		return nil // The kernel sets it for each run of the stage.
	case which >= spirv.SubgroupSize:
		s.includeSubgroups()
	}

	ids := func(function string, unusedDimension int) string {
		if s.Dimensions(s.Entry) == 1 && s.Entry.Group[1] == 1 { // A kernel that asks about dimension 1 would get a 2D launch.
			return fmt.Sprintf("(uint3)((uint)%s(0), %d, %[2]d)", function, unusedDimension)
		}
		return fmt.Sprintf("(uint3)((uint)%[1]s(0), (uint)%[1]s(1), %[2]d)", function, unusedDimension)
	}
	value := expression{precedence: unary, t: uintType.Vector(t.Components())}
	switch which {
	case spirv.GlobalInvocationID:
		value.text = ids("get_global_id", 0)
	case spirv.LocalInvocationID:
		value.text = ids("get_local_id", 0)
	case spirv.WorkgroupID:
		value.text = ids("get_group_id", 0)
	case spirv.NumWorkgroups:
		value.text = ids("get_num_groups", 1)
	case spirv.LocalInvocationIndex:
		value.text = "(uint)get_local_id(0)"
		if s.Entry.Group[1] > 1 {
			value.text = "(uint)(get_local_id(1) * get_local_size(0) + get_local_id(0))"
		}
	case spirv.FrontFacing, spirv.HelperInvocation:
		return func(*kernel) string { return fmt.Sprint(which == spirv.FrontFacing) }
	default:
		value.text = s.subgroupBuiltIn(which)
	}
	if value.text == "" {
		s.refuse("it reads the built-in variable %s", name)
	}
	value = s.reinterpret(value, t)
	return func(*kernel) string { return value.text }
}
