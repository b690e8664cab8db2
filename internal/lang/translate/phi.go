package translate

import (
	"example.com/kernelscope/internal/lang/spirv"
)

// settleUnlessFor ends a block. A value that only a phi of the next block needs can stay an expression.
func (f *function) settleUnlessFor(from *basicBlock, to spirv.ID) {
	incoming := f.incoming(from, to)
	for _, id := range incoming {
		f.remaining[id]--
	}
	f.settleAll()
	for _, id := range incoming {
		f.remaining[id]++
	}
}

// incoming returns the value that each phi of a block takes on the edge from another block.
func (f *function) incoming(from *basicBlock, to spirv.ID) (values []spirv.ID) {
	for _, phi := range f.blockAt(to).phis {
		value := spirv.ID(0)
		for i := 2; i+1 < len(phi.Words); i += 2 {
			if phi.Words[i+1] == from.label {
				value = phi.Words[i]
			}
		}
		values = append(values, value)
	}
	return values
}

func (f *function) setPhis(from *basicBlock, to spirv.ID) {
	for i, value := range f.incoming(from, to) {
		if value != 0 { // An edge from a block that cannot be reached may have no value.
			f.assign(f.wholePlace(f.phiVariable(f.blocks[to].phis[i])), f.use(value))
		}
	}
}

func (f *function) phiVariable(phi spirv.Instruction) *variable {
	id := phi.Result()
	if f.phis[id] == nil {
		f.phis[id] = f.newTemporary(f.Type(phi.Word(0)))
		f.known[id] = f.phis[id].value()
	}
	return f.phis[id]
}
