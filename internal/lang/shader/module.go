package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// maxBlockBytes is more than any driver allows.
const maxBlockBytes = 1 << 24

// imageFormats lists the format qualifiers in the order of their numbers in SPIR-V, from 1.
var imageFormats = strings.Fields(`rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8
	rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i
	rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui`)

// moduleReader builds a Shader from a SPIR-V module.
type moduleReader struct {
	*spirv.Module
	Shader
	entry  spirv.Entry
	budget int
}

// FromModule reflects SPIR-V by its decorations, because a driver need not keep its names. It also returns the name of
// the entry point.
func FromModule(src *source.Source) (*Shader, string, error) {
	m, err := spirv.Parse(src.Module)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", src.Name(), err)
	}
	entries := slices.DeleteFunc(slices.Clone(m.Entries), func(e spirv.Entry) bool { return e.Model != spirv.GLCompute })
	if len(entries) != 1 {
		return nil, "", fmt.Errorf("%s has %d compute shaders, and a node takes a module with one", src.Name(), len(entries))
	}

	r := &moduleReader{Module: m, entry: entries[0], budget: maxUniforms}
	r.Shader = Shader{File: src.Name(), Place: src.Name(), Dims: m.Dimensions(r.entry), Group: r.entry.Group}
	for _, variable := range m.Variables {
		if err := r.variable(variable); err != nil {
			return nil, "", err
		}
	}
	r.sortUniforms()
	return &r.Shader, r.entry.Name, cmp.Or(r.check(), r.checkUnits())
}

// variable adds the uniforms that a global variable holds, if any.
func (r *moduleReader) variable(v spirv.Instruction) error {
	id := v.Word(1)
	class := v.Word(2)
	kind := r.Definition(v.Word(0)).Word(2)
	u := Uniform{Path: r.Name(id, spirv.NoMember), Place: r.File}
	u.Unit, _ = r.Decoration(id, spirv.NoMember, spirv.Binding)
	u.Location, u.Located = r.Decoration(id, spirv.NoMember, spirv.Location)
	if class != spirv.UniformConstant && u.Path != "" {
		u.Path = cmp.Or(r.Name(kind, spirv.NoMember), u.Path)
	}

	whole := Uniform{Path: cmp.Or(u.Path, r.Name(kind, spirv.NoMember), fmt.Sprintf("binding %d", u.Unit)), Place: r.File}
	set, _ := r.Decoration(id, spirv.NoMember, spirv.DescriptorSet)
	switch {
	case class == spirv.PushConstant || set > 0:
		return fmt.Errorf("%s has push constants or descriptor sets, which are Vulkan's; compile it for GL, as with glslangValidator -G", r.File)
	case class == spirv.StorageBuffer || r.HasDecoration(kind, spirv.NoMember, spirv.BufferBlock):
		return whole.unsupported("a storage buffer")
	case class == spirv.AtomicCounter:
		return whole.unsupported("of type atomic_uint")
	case class == spirv.Uniform && !r.HasDecoration(kind, spirv.NoMember, spirv.Block):
		return whole.unsupported("an array of blocks")
	case class == spirv.Uniform:
		r.Blocks = append(r.Blocks, Block{Binding: u.Unit})
		u.Block = len(r.Blocks)
		u.Located = false
	case class != spirv.UniformConstant:
		return nil
	}

	first := len(r.Uniforms)
	if err := r.leaves(u, kind, v.Word(3)); err != nil || len(r.Uniforms) == first {
		return err
	}
	if image := &r.Uniforms[first]; image.Type.Opaque == Image {
		image.Reads, image.Writes = r.ImageUse(r.entry, id)
		readOnly := r.HasDecoration(id, spirv.NoMember, spirv.NonWritable)
		writeOnly := r.HasDecoration(id, spirv.NoMember, spirv.NonReadable)
		if readOnly || writeOnly {
			image.Reads = readOnly
			image.Writes = !readOnly
		}
	}
	return nil
}

// leaves adds each image and value within a type. Outside a block they take consecutive locations.
func (r *moduleReader) leaves(u Uniform, kind, initial spirv.ID) (err error) {
	t := r.Definition(kind)
	first := len(r.Uniforms)
	part := func(path string) Uniform {
		next := u
		for _, before := range r.Uniforms[first:] {
			next.Location += max(before.Type.Length, 1)
		}
		next.Path = path
		return next
	}
	stride, _ := r.Decoration(kind, spirv.NoMember, spirv.ArrayStride)
	r.budget--
	switch {
	case r.budget < 0:
		return fmt.Errorf("%s: its uniforms are past the limit of %d", r.File, maxUniforms)
	case t.Op == spirv.OpTypeStruct:
		for i := 0; i < len(t.Words)-1 && err == nil; i++ {
			member := part(strings.TrimPrefix(u.Path+"."+r.Name(kind, i), "."))
			offset, _ := r.Decoration(kind, i, spirv.Offset)
			member.MatrixStride, _ = r.Decoration(kind, i, spirv.MatrixStride)
			member.Offset = u.Offset + offset
			member.RowMajor = r.HasDecoration(kind, i, spirv.RowMajor)
			err = r.leaves(member, t.Word(1+i), r.Member(initial, i))
		}
		return err
	case t.Op != spirv.OpTypeArray:
		return r.leaf(u, t, initial)
	}

	element := r.Definition(t.Word(1))
	length := r.Length(t)
	if length == 0 {
		return u.unsupported("an array whose length is worked out from a specialization constant")
	}
	if element.Op != spirv.OpTypeArray && element.Op != spirv.OpTypeStruct {
		u.Type.Length = length
		u.ArrayStride = stride
		return r.leaf(u, element, initial)
	}
	for i := 0; i < length && err == nil; i++ {
		next := part(fmt.Sprintf("%s[%d]", u.Path, i))
		next.Offset += i * stride
		err = r.leaves(next, t.Word(1), r.Member(initial, i))
	}
	return err
}

func (r *moduleReader) leaf(u Uniform, t spirv.Instruction, initial spirv.ID) error {
	length := u.Type.Length
	u.Type, u.Format = r.typeOf(t)
	u.Type.Length = length
	u.Reads = u.Type.Opaque != ""
	u.Initial = r.Numbers(initial, maxNumbers)
	if lastName(u.Path) == "" || u.Path[0] == '[' {
		u.Path = u.fallbackName()
	}
	if err := u.check(); err != nil {
		return err
	}
	if u.Block > 0 {
		block := &r.Blocks[u.Block-1]
		block.Bytes = max(block.Bytes, (u.end()+15)/16*16)
		if block.Bytes > maxBlockBytes {
			return fmt.Errorf("%s: %s lies past the limit of %d MiB for a block", u.Place, u.Path, maxBlockBytes>>20)
		}
	}
	r.Uniforms = append(r.Uniforms, u)
	return nil
}

// fallbackName names a uniform of a stripped module after its binding, offset or location.
func (u Uniform) fallbackName() string {
	switch {
	case u.Type.Opaque != "":
		return fmt.Sprintf("%s%d", strings.TrimSuffix(u.Type.Opaque, "2D"), u.Unit)
	case u.Block > 0:
		return fmt.Sprintf("binding%d_offset%d", u.Unit, u.Offset)
	}
	return fmt.Sprintf("location%d", u.Location)
}

// typeOf returns the GLSL type of a SPIR-V type, and for an image its format qualifier.
func (r *moduleReader) typeOf(in spirv.Instruction) (t Type, format string) {
	t = Type{Rows: 1, Columns: 1}
	side := func() int { return int(min(max(in.Word(2), 2), 4)) }
	if in.Op == spirv.OpTypeMatrix {
		t.Columns = side()
		in = r.Definition(in.Word(1))
	}
	if in.Op == spirv.OpTypeVector {
		t.Rows = side()
		in = r.Definition(in.Word(1))
	}

	family := "image"
	if in.Op == spirv.OpTypeSampledImage {
		family = "sampler"
		in = r.Definition(in.Word(1))
	}
	if in.Op == spirv.OpTypeImage {
		when := func(operand int, text string) string { return strings.Repeat(text, boolToInt(in.Word(operand) == 1)) }
		shape := []string{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "Subpass"}[min(in.Word(2), 6)]
		if n := int(in.Word(7)); n > 0 && n <= len(imageFormats) {
			format = imageFormats[n-1]
		}
		if family == "image" && in.Word(6) == 1 {
			family = "texture"
		}
		t.Opaque = family + shape + when(5, "MS") + when(4, "Array") + when(3, "Shadow")
		in = r.Definition(in.Word(1))
	}

	bits := in.Word(1)
	switch {
	case in.Op == spirv.OpTypeBool:
		t.Scalar = "bool"
	case in.Op == spirv.OpTypeInt && bits == 32:
		t.Scalar = []string{"uint", "int"}[min(in.Word(2), 1)]
	case in.Op == spirv.OpTypeFloat && (bits == 32 || bits == 64):
		t.Scalar = []string{"float", "double"}[bits/64]
	case in.Op == spirv.OpTypeSampler:
		t.Opaque = "sampler"
	default:
		t.Opaque = fmt.Sprintf("%d-bit number", bits)
	}
	return t, format
}
