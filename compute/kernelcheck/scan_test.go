package kernelcheck

import (
	"encoding/binary"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
)

func TestNaNsInPlainBytesAreCountedByElement(t *testing.T) {
	var data []byte
	// The first two floats are numbers, but the four bytes across their border would be a NaN.
	for _, bits := range []uint32{0x3f800000, 0x3f807fc0, 0x7fc00000} {
		data = binary.NativeEndian.AppendUint32(data, bits)
	}
	f := NaNs("scratch", data, plan.BytesLayout(len(data)), signature.Type{Base: "float", Width: 1})
	if f.Count != 1 || f.Index != 2 || f.Of != 3 {
		t.Errorf("it %s", f.Message)
	}
}
