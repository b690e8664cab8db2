package plan

import "example.com/kernelscope/internal/graph/binding"

// Encode writes the bytes of a scalar or vector argument at the start of buffer, and returns them.
func (v *Values) Encode(arg *Arg, buffer []byte) []byte {
	numbers := []float64{float64(arg.Index)}
	switch arg.Source {
	case FromBytes:
		return arg.Bytes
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
	default:
	}
	bytes := buffer[:arg.Type.Bytes()]
	binding.Encode(bytes, arg.Type, numbers)
	return bytes
}
