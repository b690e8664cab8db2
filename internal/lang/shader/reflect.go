package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// Limits on a stage's uniforms.
const (
	maxUniforms   = 4096
	maxBlockBytes = 1 << 24 // more than any driver allows
)

// reflector lists the uniforms of one stage.
type reflector struct {
	*Stage
	file     string
	declared *declarations // nil for a module that does not carry its source
	blocks   []UniformBlock
	budget   int
}

// reflect fills in the stage's uniforms and their uses from its SPIR-V, and returns the uniform blocks. It keeps a uniform that
// the code never uses, so that an edit changes neither the controls nor the order of the inputs.
func (s *Stage) reflect(file string, declared *declarations) ([]UniformBlock, error) {
	s.Uses = s.Module.Uses(s.Entry)
	r := &reflector{Stage: s, file: file, declared: declared, budget: maxUniforms}
	for _, variable := range s.Variables {
		first := len(s.Declared)
		err := r.variable(variable)
		switch {
		case err != nil && (s.Uses[variable.Word(1)].Mentioned || r.budget < 0):
			return nil, err
		case err != nil: // It is unsupported but unused, as in a header that many shaders share.
			s.Declared = s.Declared[:first]
		}
	}

	s.findBounds()
	sortByBinding(s.Declared)
	if declared != nil {
		slices.SortStableFunc(s.Declared, func(a, b Uniform) int { return a.order - b.order })
	}
	return r.blocks, nil
}

// variable adds the uniforms that a global variable holds, if any.
func (r *reflector) variable(v spirv.Instruction) error {
	id := v.Word(1)
	class := spirv.StorageClass(v.Word(2))
	t := r.Type(v.Word(0)).Elem
	u := Uniform{Path: r.Name(id, spirv.NoMember), Place: r.file, Variable: id, isPushConstant: class == spirv.PushConstant}
	u.Unit, _ = r.Decoration(id, spirv.NoMember, spirv.Binding)
	u.Set, _ = r.Decoration(id, spirv.NoMember, spirv.DescriptorSet)
	u.Location, u.Located = r.Decoration(id, spirv.NoMember, spirv.Location)

	block := t
	for block.Kind == spirv.Array || block.Kind == spirv.RuntimeArray {
		block = block.Elem
	}
	blockName := r.Name(block.ID, spirv.NoMember)
	if class == spirv.UniformConstant {
		blockName = ""
	}
	u.order = r.declared.describe(&u, blockName, "", u.Path)

	_, isBuiltIn := r.BuiltInOf(id)
	isBuffer := class == spirv.StorageBuffer || r.HasDecoration(block.ID, spirv.NoMember, spirv.BufferBlock)
	switch {
	case class == spirv.Output && r.Entry.Model == spirv.Fragment && !isBuiltIn:
		return r.attachment(u, t)
	case class == spirv.AtomicCounter:
		return r.counter(u, t)
	case class == spirv.UniformConstant:
		return r.leaves(u, t, v.Word(3))
	case class != spirv.Uniform && class != spirv.PushConstant && !isBuffer:
		return nil
	case t.Kind != spirv.Struct:
		u.Path = cmp.Or(blockName, fmt.Sprint("binding ", u.Unit))
		return u.unsupported("an array of blocks")
	case isBuffer:
		return r.buffer(u, t)
	}

	if u.Path != "" { // GL names the members after the block's type, and not after its variable.
		u.Path = cmp.Or(blockName, u.Path)
	}
	r.blocks = append(r.blocks, UniformBlock{Binding: u.Unit})
	u.Block = len(r.blocks)
	u.Located = false
	return r.leaves(u, t, 0)
}

// attachment adds an output of a fragment shader, if the shader uses it.
func (r *reflector) attachment(u Uniform, t *spirv.Type) error {
	u.Type = typeOf(t)
	u.Path = cmp.Or(u.Path, fmt.Sprint("output", u.Location))
	if u.Type.Scalar != "float" || u.Type.Columns > 1 || u.Type.Opaque != "" {
		return fmt.Errorf("%s: the output %s is not a float or a vector of floats, and no other output can be a picture", u.Place, u.Path)
	}
	u.Type.Opaque = Attachment
	u.Writes = true
	if r.Uses[u.Variable].Mentioned {
		r.Declared = append(r.Declared, u)
	}
	return nil
}

// leaves adds each image and value within a type. Outside a block they take consecutive locations.
func (r *reflector) leaves(u Uniform, t *spirv.Type, initial spirv.ID) (err error) {
	stride, _ := r.Decoration(t.ID, spirv.NoMember, spirv.ArrayStride)
	isArray := t.Kind == spirv.Array
	r.budget--
	switch {
	case r.budget < 0:
		return fmt.Errorf("%s: its uniforms are past the limit of %d", r.file, maxUniforms)
	case isArray && t.Elem.Kind != spirv.Array && t.Elem.Kind != spirv.Struct:
		u.Type.Length = t.Len
		u.ArrayStride = stride
		return r.leaf(u, t.Elem, initial)
	case !isArray && t.Kind != spirv.Struct:
		return r.leaf(u, t, initial)
	}

	for i := 0; i < t.Len && err == nil; i++ {
		part := u
		part.Indexes = append(slices.Clip(u.Indexes), i)
		if isArray {
			part.Path = fmt.Sprintf("%s[%d]", u.Path, i)
			part.Offset += i * stride
		} else {
			r.enterMember(&part, t, i)
		}

		first := len(r.Declared)
		err = r.leaves(part, t.Part(i), r.Member(initial, i))
		for _, added := range r.Declared[first:] {
			u.Location += max(added.Type.Length, 1)
		}
	}
	return err
}

// enterMember turns a uniform that describes a struct into one that describes a member.
func (r *reflector) enterMember(u *Uniform, t *spirv.Type, member int) {
	name := r.Name(t.ID, member)
	offset, _ := r.Decoration(t.ID, member, spirv.Offset)
	u.Path = strings.TrimPrefix(u.Path+"."+name, ".")
	u.Offset += offset
	u.MatrixStride, _ = r.Decoration(t.ID, member, spirv.MatrixStride)
	u.RowMajor = r.HasDecoration(t.ID, member, spirv.RowMajor)
	r.declared.describe(u, "", r.Name(t.ID, spirv.NoMember), name)
}

func (r *reflector) leaf(u Uniform, t *spirv.Type, initial spirv.ID) error {
	length := u.Type.Length
	u.Type = typeOf(t)
	u.Type.Length = length
	u.Format = t.ImageType().Format
	u.Initial = r.Numbers(initial, maxNumbers)
	if u.declaredBool && u.Type.Scalar == "uint" { // A block stores a bool as a uint.
		u.Type.Scalar = "bool"
	}
	if lastName(u.Path) == "" || u.Path[0] == '[' {
		u.Path = u.fallbackName()
	}
	if err := u.check(); err != nil {
		return err
	}

	u.Reads = u.Type.Opaque != ""
	if u.Type.Opaque == Image {
		r.findAccess(&u, u.Variable, spirv.NoMember)
	}
	if u.Block > 0 {
		block := &r.blocks[u.Block-1]
		block.Bytes = max(block.Bytes, (u.end()+15)/16*16)
		if block.Bytes > maxBlockBytes {
			return fmt.Errorf("%s: %s lies past the limit of %d MiB for a block", u.Place, u.Path, maxBlockBytes>>20)
		}
	}
	r.Declared = append(r.Declared, u)
	return nil
}

// findAccess says whether an image or a buffer is read and written. A qualifier on the given target outranks the code.
func (r *reflector) findAccess(u *Uniform, target spirv.ID, member int) {
	use := r.Uses[u.Variable]
	readOnly := r.HasDecoration(target, member, spirv.NonWritable)
	writeOnly := r.HasDecoration(target, member, spirv.NonReadable)
	u.Atomic = use.Atomic
	u.Reads = readOnly || !writeOnly && use.Reads
	u.Writes = !readOnly && (writeOnly || use.Writes)
}

// typeOf returns the GLSL type of a SPIR-V type that is neither an array nor a struct.
func typeOf(in *spirv.Type) Type {
	t := Type{Rows: in.Components(), Columns: 1}
	image := in.ImageType()
	scalar := in.Scalar()
	switch {
	case in.Kind == spirv.Matrix:
		t.Columns = in.Len
		t.Rows = in.Elem.Len
	case in.Kind == spirv.Sampler:
		return Type{Scalar: "float", Rows: 1, Columns: 1, Opaque: SamplerState}
	case image.Kind == spirv.Image:
		scalar = image.Elem
		family := "texture"
		if in.Kind == spirv.SampledImage {
			family = "sampler"
		} else if image.Storage {
			family = "image"
		}
		t.Opaque = family + image.Shape
	}

	name, inGLSL := scalar.ScalarName()
	t.Scalar = name
	if !inGLSL {
		t.Scalar = "float"
		t.Opaque = name
	}
	return t
}
