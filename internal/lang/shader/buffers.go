package shader

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/spirv"
)

// BufferLayout is the layout of a storage buffer, or of the atomic counters that share a binding.
type BufferLayout struct {
	Name string // what the code calls the buffer
	// Element is the type of the elements, if the buffer is one packed array of scalars or vectors. Otherwise its Base is empty.
	Element signature.Type
	Stride  int // the bytes of an element, or of the whole buffer if it has a fixed size and is no such array
	Count   int // the number of elements, or zero if the buffer's size decides that
	Header  int // the bytes of the members before an open array
}

// maxBufferBytes limits the fixed part of a storage buffer.
const maxBufferBytes = 1 << 30

// buffer adds a storage buffer.
func (r *reflector) buffer(u Uniform, block *spirv.Type) error {
	layout := &BufferLayout{Name: u.Path, Stride: r.extent(block, 0, false), Count: 1}
	last := block.Part(block.Len - 1)
	stride, _ := r.Decoration(last.ID, spirv.NoMember, spirv.ArrayStride)
	offset, _ := r.Decoration(block.ID, block.Len-1, spirv.Offset)
	element := typeOf(last.Elem)
	packed := signature.Type{Base: element.Scalar, Width: element.Rows}
	isPlain := element.Opaque == "" && element.Columns == 1 && element.Scalar != "bool"
	switch {
	case block.Len == 1 && offset == 0 && isPlain && stride == packed.Bytes():
		*layout = BufferLayout{Name: u.Path, Element: packed, Stride: stride, Count: last.Len}
	case last.Kind == spirv.RuntimeArray:
		*layout = BufferLayout{Name: u.Path, Stride: stride, Header: offset}
	}

	u.Type = Type{Scalar: "float", Opaque: Buffer}
	u.Buffer = layout
	u.Path = cmp.Or(r.Name(block.ID, spirv.NoMember), u.fallbackName())
	if block.Len == 1 {
		layout.Name = cmp.Or(layout.Name, r.Name(block.ID, 0))
		member := u
		r.declared.describe(&member, "", u.Path, r.Name(block.ID, 0))
		if u.Notes.Tags == nil && member.Notes.Tags != nil {
			u.Notes = member.Notes
		}
	}
	layout.Name = cmp.Or(layout.Name, u.Path)
	if layout.Stride < 4 || layout.Stride%4 != 0 || layout.Header+layout.Stride*layout.Count > maxBufferBytes {
		return fmt.Errorf("%s: the size of %s is not a multiple of 4 bytes up to %d MiB", u.Place, u.Path, maxBufferBytes>>20)
	}

	r.findAccess(&u, u.Variable, spirv.NoMember)
	if block.Len == 1 && !r.HasDecoration(u.Variable, spirv.NoMember, spirv.NonWritable) {
		r.findAccess(&u, block.ID, 0)
	}
	r.Declared = append(r.Declared, u)
	return nil
}

// extent returns the offset after the last byte of a type in a buffer. It stops counting at twice maxBufferBytes.
func (r *reflector) extent(t *spirv.Type, matrixStride int, rowMajor bool) int {
	bytes := 0
	switch t.Kind {
	case spirv.Array:
		stride, _ := r.Decoration(t.ID, spirv.NoMember, spirv.ArrayStride)
		bytes = t.Len * stride
	case spirv.Matrix:
		bytes = t.Len * matrixStride
		if rowMajor {
			bytes = t.Elem.Len * matrixStride
		}
	case spirv.Struct:
		last := 0
		for i := range t.Members {
			if offset, _ := r.Decoration(t.ID, i, spirv.Offset); offset >= bytes {
				bytes = offset
				last = i
			}
		}
		stride, _ := r.Decoration(t.ID, last, spirv.MatrixStride)
		bytes += r.extent(t.Part(last), stride, r.HasDecoration(t.ID, last, spirv.RowMajor))
	default:
		bytes = t.Components() * t.Scalar().Bits / 8
	}
	return min(bytes, 2*maxBufferBytes)
}

// counter adds an atomic counter. The counters of one binding are one buffer, which is named after the first of them.
func (r *reflector) counter(u Uniform, t *spirv.Type) error {
	offset, _ := r.Decoration(u.Variable, spirv.NoMember, spirv.Offset)
	count := offset/4 + t.Scalars
	u.Type = Type{Scalar: "float", Opaque: Counter}
	u.Path = cmp.Or(u.Path, u.fallbackName())
	if count < 1 || count > maxNumbers {
		return fmt.Errorf("%s: %s lies past the limit of %d counters for a binding", u.Place, u.Path, maxNumbers)
	}

	if i := slices.IndexFunc(r.Declared, func(other Uniform) bool { return other.Type == u.Type && other.Unit == u.Unit }); i >= 0 {
		r.Declared[i].Buffer.Count = max(r.Declared[i].Buffer.Count, count)
		return nil
	}
	u.Buffer = &BufferLayout{Name: u.Path, Element: signature.Type{Base: "uint", Width: 1}, Stride: 4, Count: count}
	u.Reads = true
	u.Writes = true
	r.Declared = append(r.Declared, u)
	return nil
}
