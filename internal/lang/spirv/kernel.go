package spirv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxDepth limits how deeply types may nest.
const maxDepth = 32

// Parameter is a parameter of an OpenCL kernel.
type Parameter struct {
	Name    string   // empty if the module has been stripped
	Words   []string // its type as OpenCL C would declare it
	Bytes   int      // the size of a struct, or of the struct that it points to
	Integer bool     // an image whose pixels are read or written as integers
}

// Parameters describes a kernel's parameters. SPIR-V's integers have no sign, so signedness is a guess unless the
// module records the names of the types.
func (m *Module) Parameters(e Entry) (params []Parameter) {
	var recorded []string
	for _, text := range m.Strings {
		if list, ok := strings.CutPrefix(text, "kernel_arg_type."+e.Name+"."); ok {
			recorded = strings.Split(list, ",")
		}
	}

	code := m.Code(e.Function)
	for i, in := range m.FormalParameters(e.Function) {
		aliases := m.aliases(code, in.Word(1))
		p := Parameter{Integer: m.holdsIntegers(code, aliases)}
		attributes := map[uint32]bool{}
		for _, id := range aliases {
			p.Name = cmp.Or(p.Name, m.Name(id, NoMember))
		}

		// A translator may wrap the kernel in an entry point that only calls it. Then the attributes are on the inner
		// function's parameter, which is the second alias.
		for _, id := range aliases[:min(len(aliases), 2)] {
			for _, d := range m.decorations[target{id, NoMember}] {
				attributes[d.Word(0)] = attributes[d.Word(0)] || d.Op == Op(attribute)
			}
			if !m.isWrapper(e.Function) {
				break
			}
		}

		unsigned := attributes[attributeZext] || i < len(recorded) && strings.HasPrefix(recorded[i], "u")
		signed := attributes[attributeSext] || i < len(recorded) && !unsigned
		m.declare(&p, m.definitions[in.Word(0)], attributes, signed, unsigned)
		params = append(params, p)
	}
	return params
}

// FormalParameters returns the instructions that declare a function's parameters.
func (m *Module) FormalParameters(function ID) []Instruction {
	code := m.functions[function]
	if end := slices.IndexFunc(code, func(in Instruction) bool { return in.Op != OpFunctionParameter }); end >= 0 {
		return code[:end]
	}
	return code
}

// isWrapper reports whether a function has nothing but a label, a call and a return.
func (m *Module) isWrapper(function ID) bool {
	body := m.functions[function][len(m.FormalParameters(function)):]
	return len(body) == 3 && body[1].Op == OpFunctionCall
}

// aliases returns a parameter's ID, and the IDs that stand for it in called functions, in variables and in sampled
// images.
func (m *Module) aliases(code []Instruction, param ID) []ID {
	list := []ID{param}
	known := map[ID]bool{param: true}
	add := func(from, to ID) {
		if known[from] && !known[to] {
			list = append(list, to)
			known[to] = true
		}
	}
	for _, in := range code {
		switch in.Op {
		case OpLoad, OpSampledImage:
			add(in.Word(2), in.Word(1))
		case OpStore:
			add(in.Word(1), in.Word(0))
		case OpFunctionCall:
			for i, formal := range m.FormalParameters(in.Word(2)) {
				add(in.Word(3+i), formal.Word(1))
			}
		default:
		}
	}
	return list
}

// holdsIntegers reports whether the first read or write of an image, given by its aliases, is of integers.
func (m *Module) holdsIntegers(code []Instruction, image []ID) bool {
	integers := func(kind ID) bool {
		vector := m.definitions[kind]
		return vector.Op == OpTypeVector && m.definitions[vector.Word(1)].Op == OpTypeInt
	}
	isIntVector := map[ID]bool{} // the values that are vectors of integers
	for _, in := range code {
		switch {
		case (in.Op == OpImageRead || in.Op == OpImageSampleExplicitLod) && slices.Contains(image, in.Word(2)):
			return integers(in.Word(0))
		case in.Op == OpImageWrite && slices.Contains(image, in.Word(0)):
			return isIntVector[in.Word(2)] || integers(m.definitions[in.Word(2)].Word(0))
		case integers(in.Word(0)):
			isIntVector[in.Word(1)] = true
		}
	}
	return false
}

// declare sets a parameter's Words from its type t, and for a struct its Bytes.
func (m *Module) declare(p *Parameter, t Instruction, attributes map[uint32]bool, signed, unsigned bool) {
	pointer := t.Op == OpTypePointer && !attributes[attributeByValue]
	if pointer {
		p.Words = []string{map[StorageClass]string{UniformConstant: "constant", Workgroup: "local", crossWorkgroup: "global"}[StorageClass(t.Word(1))]}
		if attributes[attributeNoWrite] {
			p.Words = append(p.Words, "const")
		}
	}
	if t.Op == OpTypePointer {
		t = m.definitions[t.Word(2)]
	}

	whole := t
	width := ""
	if t.Op == OpTypeVector {
		width = fmt.Sprint(t.Word(2))
		t = m.definitions[t.Word(1)]
	}
	bits := t.Word(1)
	switch t.Op {
	case OpTypeImage:
		shape := []string{"1d", "2d", "3d", "", "", "1d_buffer"}[min(t.Word(2), 5)] + strings.Repeat("_array", int(min(t.Word(4), 1)))
		p.Words = append(p.Words, []string{"read_only", "write_only", "read_write"}[min(t.Word(8), 2)], "image"+shape+"_t")
	case OpTypeSampler:
		p.Words = append(p.Words, "sampler_t")
	case OpTypeFloat:
		p.Words = append(p.Words, cmp.Or(map[uint32]string{16: "half", 64: "double"}[bits], "float")+width)
	case OpTypeInt:
		if unsigned || !signed && pointer && bits < 32 { // Pointers to small integers are usually pixels, which are unsigned.
			p.Words = append(p.Words, "unsigned")
		}
		p.Words = append(p.Words, cmp.Or(map[uint32]string{8: "char", 16: "short", 64: "long"}[bits], "int")+width)
	default:
		p.Words = append(p.Words, "structure")
		p.Bytes, _ = m.measure(whole, map[ID][2]int{}, 0)
	}
	if pointer {
		p.Words = append(p.Words, "*")
	}
}

// measure returns a type's size and alignment by the rules of OpenCL C. known caches both for each type.
func (m *Module) measure(t Instruction, known map[ID][2]int, depth int) (bytes, alignment int) {
	if done, ok := known[t.Word(0)]; ok || depth > maxDepth {
		return done[0], max(done[1], 1)
	}
	part := func(i int) (int, int) { return m.measure(m.definitions[t.Word(i)], known, depth+1) }
	bytes = 8
	alignment = 8
	switch t.Op {
	case OpTypeInt, OpTypeFloat:
		bytes = max(int(t.Word(1)/8), 1)
		alignment = bytes
	case OpTypeVector:
		bytes, _ = part(1)
		bytes *= int(min(t.Word(2), 16)+1) &^ 1 // Three components take the room of four.
		alignment = max(bytes, 1)
	case OpTypeArray:
		bytes, alignment = part(1)
		bytes *= m.Type(t.Word(0)).Len
	case OpTypeStruct:
		bytes = 0
		alignment = 1
		for i := 1; i < len(t.Words); i++ {
			size, aligned := part(i)
			if m.HasDecoration(t.Word(0), NoMember, packed) {
				aligned = 1
			}
			bytes = (bytes+aligned-1)/aligned*aligned + size
			alignment = max(alignment, aligned)
		}
		bytes = (bytes + alignment - 1) / alignment * alignment
	default:
	}
	bytes = min(bytes, 1<<30)
	known[t.Word(0)] = [2]int{bytes, min(alignment, 1<<10)}
	return bytes, min(alignment, 1<<10)
}

// HasBarrier reports whether a kernel has a barrier.
func (m *Module) HasBarrier(e Entry) bool {
	return slices.ContainsFunc(m.Code(e.Function), func(in Instruction) bool { return in.Op == OpControlBarrier })
}
