package dlpack

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"
	"weak"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/internal/testkit"
)

var forms = map[string]struct {
	export func(*Tensor) (unsafe.Pointer, error)
	take   func(unsafe.Pointer) (*Tensor, error)
}{"versioned": {(*Tensor).Export, Import}, "legacy": {(*Tensor).ExportLegacy, ImportLegacy}}

func countingTensor(t *testing.T) *Tensor {
	tensor, err := Of([]int16{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 3, 4)
	testkit.Must(t, err)
	return tensor
}

func TestStridesSurviveAnExchange(t *testing.T) {
	for name, c := range map[string]struct {
		shape, strides []int
		offset         int
		compact        bool
		want           []int16
	}{
		"compact":     {[]int{2, 3}, nil, 2, true, []int16{1, 2, 3, 4, 5, 6}},
		"lone row":    {[]int{1, 2}, []int{99, 1}, 0, true, []int16{0, 1}},
		"scalar":      {nil, nil, 14, true, []int16{7}},
		"empty":       {[]int{0, 2}, []int{1, 7}, 0, true, nil},
		"cropped":     {[]int{2, 2}, []int{4, 1}, 10, false, []int16{5, 6, 9, 10}},
		"transposed":  {[]int{2, 3}, []int{1, 4}, 0, false, []int16{0, 4, 8, 1, 5, 9}},
		"upside down": {[]int{3, 1, 2}, []int{-4, 0, 1}, 16, false, []int16{8, 9, 4, 5, 0, 1}},
		"broadcast":   {[]int{2, 2}, []int{1, 0}, 0, false, []int16{0, 0, 1, 1}},
	} {
		for form, f := range forms {
			sent := countingTensor(t)
			sent.Shape = c.shape
			sent.Strides = c.strides
			sent.Offset = c.offset
			managed, err := f.export(sent)
			testkit.Must(t, err)
			taken, err := f.take(managed)
			testkit.Must(t, err)
			got, err := Values[int16](taken)
			if err != nil || !slices.Equal(got, c.want) ||
				taken.Compact() != c.compact || (taken.Data == nil) != (c.want == nil) {
				t.Errorf("%s, %s: got %v, %v from %+v", name, form, got, err, taken)
			}
			taken.Close()
		}
	}
}

func TestTypes(t *testing.T) {
	got := []Type{
		typeOf[int8](), typeOf[int16](), typeOf[int32](), typeOf[int64](),
		typeOf[uint8](), typeOf[uint16](), typeOf[uint32](), typeOf[uint64](),
		typeOf[float32](), typeOf[float64](),
	}
	if diff := cmp.Diff([]Type{Int8, Int16, Int32, Int64, Uint8, Uint16, Uint32, Uint64, Float32, Float64}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDeletersRunOnceAndLeakNothing(t *testing.T) {
	const tensors = 20000
	for form, f := range forms {
		var deletions atomic.Int32
		var data []weak.Pointer[int16]
		var threads sync.WaitGroup
		before := nativeheap.InUse()
		queue := make(chan *Tensor)
		for range 4 {
			threads.Go(func() {
				for taken := range queue {
					taken.Close()
					taken.Close()
				}
			})
		}
		for range tensors {
			sent := countingTensor(t)
			sent.Deleter = func() { deletions.Add(1) }
			data = append(data, weak.Make((*int16)(sent.Data)))
			managed, errOut := f.export(sent)
			sent.Close()
			taken, errIn := f.take(managed)
			testkit.Must(t, errors.Join(errOut, errIn))
			queue <- taken
		}
		close(queue)
		threads.Wait()
		if grown := nativeheap.InUse() - before; deletions.Load() != tensors || grown > 16*tensors {
			t.Errorf("%s: %d deletions of %d tensors, and %d more bytes on the C heap", form, deletions.Load(), tensors, grown)
		}
		testkit.Until(t, "Go's memory is freed", func() bool {
			runtime.GC()
			return !slices.ContainsFunc(data, func(p weak.Pointer[int16]) bool { return p.Value() != nil })
		})
	}
}

func TestAnExportKeepsGoMemoryAlive(t *testing.T) {
	sent := countingTensor(t)
	data := weak.Make((*int16)(sent.Data))
	sent.ReadOnly = true
	_, err := sent.ExportLegacy()
	testkit.WantError(t, err, "read-only")
	managed, err := sent.Export()
	testkit.Must(t, err)
	runtime.GC()
	if data.Value() == nil {
		t.Fatal("the data was collected")
	}
	taken, err := Import(managed)
	testkit.Must(t, err)
	if !taken.ReadOnly {
		t.Error("the read-only flag is lost")
	}
	taken.Close()
}

func TestBadTensors(t *testing.T) {
	for word, harm := range map[string]func(*Tensor){
		"closed":           (*Tensor).Close,
		"strides [1]":      func(t *Tensor) { t.Strides = []int{1} },
		"[3 -4]":           func(t *Tensor) { t.Shape[1] = -4 },
		"too large":        func(t *Tensor) { t.Shape = []int{1 << 40, 1 << 40} },
		"offset -2":        func(t *Tensor) { t.Offset = -2 },
		"no data":          func(t *Tensor) { t.Data = nil },
		"int4 is no whole": func(t *Tensor) { t.Type = 4<<8 | oneLane },
		"on kDLOpenCL":     func(t *Tensor) { t.Device = OpenCL },
		"holds float16x4": func(t *Tensor) {
			t.Type = Float16 + 3*oneLane
			t.Shape = []int{1}
		},
	} {
		tensor := countingTensor(t)
		harm(tensor)
		_, err := Values[int16](tensor)
		testkit.WantError(t, err, word)
	}
	_, err := Of([]uint8{1, 2, 3}, 2, 2)
	testkit.WantError(t, err, "4 elements", "3 values")
	for _, f := range forms {
		_, err = f.take(nil)
		testkit.WantError(t, err, "null")
		_, err = f.export(nil)
		testkit.WantError(t, err, "nil")
	}
}

func TestAFailedImportDeletes(t *testing.T) {
	const major, device, dimensions = 0, 40, 48 // offsets in a DLManagedTensorVersioned
	damage := map[string][2]int{"DLPack 2.0": {major, 2}, "no device": {device, 0}, "-1 dimensions": {dimensions, -1}}
	for word, field := range damage {
		sent := countingTensor(t)
		deletions := 0
		sent.Deleter = func() { deletions++ }
		managed, err := sent.Export()
		testkit.Must(t, err)
		*(*int32)(unsafe.Add(managed, field[0])) = int32(field[1])
		_, err = Import(managed)
		testkit.WantError(t, err, word)
		if deletions != 1 {
			t.Errorf("%s: %d deletions", word, deletions)
		}
	}
}
