package plan

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
)

// Encode returns the bytes of a scalar, a vector or a struct. It writes them at the start of buffer if they fit.
func (v *Values) Encode(arg *Arg, buffer []byte) []byte {
	numbers := []float64{float64(arg.Index)}
	switch arg.Source {
	case FromBytes:
		return arg.Bytes
	case FromFields:
		return v.encodeStruct(arg, buffer)
	case FromControl:
		numbers = v.Controls[arg.Node][arg.Index]
	case FromFrame:
		numbers[0] = float64(v.Frame)
	case FromTime:
		numbers[0] = v.Time
	case FromDT:
		numbers[0] = v.DT
	case FromPeriod:
		numbers[0] = v.Period
	case FromMouse:
		numbers = v.Mouse[:]
	case FromDrag:
		numbers = v.Drag[:]
	default:
	}
	bytes := slices.Grow(buffer[:0], arg.Type.Bytes())[:arg.Type.Bytes()]
	binding.Encode(bytes, arg.Type, numbers)
	return bytes
}

func (v *Values) encodeStruct(arg *Arg, buffer []byte) []byte {
	bytes := slices.Grow(buffer[:0], arg.Index)[:arg.Index]
	clear(bytes)
	for i := range arg.Fields {
		place := bytes[arg.Fields[i].Offset:]
		copy(place, v.Encode(&arg.Fields[i], place))
	}
	return bytes
}
