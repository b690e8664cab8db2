package replay

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var byteLayout = &instrument.DataType{Kind: clc.Scalar, Name: "uchar", Bytes: 1, Len: 1}

// drawLayout returns a type of at most 256 bytes, and the path in C to each of its bytes.
func drawLayout(t *rapid.T, depth int) (layout *instrument.DataType, paths []string) {
	kinds := []clc.TypeKind{clc.Scalar, clc.Vector, clc.Array, clc.Struct}
	if depth == 3 {
		kinds = kinds[:2]
	}
	layout = &instrument.DataType{Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Len: rapid.IntRange(2, 4).Draw(t, "length")}
	switch layout.Kind {
	case clc.Vector:
		layout.Elem = byteLayout
		paths = []string{".x", ".y", ".z", ".w"}[:layout.Len]
	case clc.Array:
		element, inner := drawLayout(t, depth+1)
		layout.Elem = element
		for i := range layout.Len {
			paths = append(paths, withPrefix(fmt.Sprintf("[ %d ]", i), inner)...)
		}
	case clc.Struct:
		for _, name := range []string{"x", "xy", "_1", "v"}[:layout.Len] {
			field, inner := drawLayout(t, depth+1)
			layout.Fields = append(layout.Fields, instrument.DataField{Name: name, Offset: len(paths), Type: field})
			paths = append(paths, withPrefix(" . "+name, inner)...)
		}
	default:
		return byteLayout, []string{""}
	}
	layout.Bytes = len(paths)
	return layout, paths
}

func withPrefix(prefix string, paths []string) (longer []string) {
	for _, path := range paths {
		longer = append(longer, prefix+path)
	}
	return longer
}

func TestLookupFindsEachPartAndNothingElse(t *testing.T) {
	// After the path to a scalar, each of these gives another expression or none.
	endings := []string{".x", "->x", "[0]", "[", "]", ".", " v", "+1", "()", "[-1]", "[99999999999999999999]"}
	rapid.Check(t, func(t *rapid.T) {
		layout, paths := drawLayout(t, 0)
		trace := &Trace{table: new(instrument.Table)}
		for offset := range paths {
			trace.memory.set(0, int64(offset), []byte{byte(offset)})
		}
		frame := StackFrame{Variables: []Variable{trace.view("v", layout, 0, 0, trace.memory.now)}}

		offset := rapid.IntRange(0, len(paths)-1).Draw(t, "offset")
		text := "v" + paths[offset]
		if v, found := frame.Lookup(text); !found || v.String() != fmt.Sprint(offset) {
			t.Fatalf("%s is %v, want %d", text, v, offset)
		}
		others := []string{text + rapid.SampledFrom(endings).Draw(t, "ending"), "-" + text, "v" + text, paths[offset]}
		if before, after, hasIndex := strings.Cut(text, "[ "); hasIndex {
			others = append(others, before+"[1"+after, before+"[0"+after) // These are past the end, and octal.
		}
		for _, other := range others {
			if v, found := frame.Lookup(other); found {
				t.Fatalf("%q is found, as %v", other, v)
			}
		}
	})
}
