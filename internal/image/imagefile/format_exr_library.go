package imagefile

// #cgo pkg-config: OpenEXR
// #cgo CXXFLAGS: -std=c++17
// #include <stdlib.h>
// #include "format_exr_shim.h"
import "C"

import (
	"fmt"
	"image"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"example.com/kernelscope/internal/image/pixel"
)

// initEXR sets up the library once. The threads are limited because every open file has buffers for each thread.
var initEXR = sync.OnceFunc(func() { C.ks_exr_init(C.int(min(runtime.GOMAXPROCS(0), 16)), pixel.MaxSide) })

// exrTypes maps OpenEXR's numbers for sample types to ours.
var exrTypes = [...]pixel.SampleType{C.KS_EXR_UINT: pixel.SamplesUint32, C.KS_EXR_HALF: pixel.SamplesHalf, C.KS_EXR_FLOAT: pixel.SamplesFloat}

// exrFile is a file that the library is reading or writing, together with the Go memory that is pinned for it.
type exrFile struct {
	handle *C.ks_exr
	pinner runtime.Pinner
}

func newEXRFile() *exrFile {
	initEXR()
	return &exrFile{handle: new(C.ks_exr)}
}

func (f *exrFile) close() {
	C.ks_exr_close(f.handle)
	f.pinner.Unpin()
}

// pin keeps the bytes in place until the file is closed, and returns their address.
func (f *exrFile) pin(data []byte) unsafe.Pointer {
	f.pinner.Pin(&data[0])
	return unsafe.Pointer(&data[0])
}

// cString returns the text as a C string in Go memory, so C must not keep it after the call.
func cString(text string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(text), 0)[0])) }

// exrPreamble matches the prefixes that the library adds to an error at each level it passes. They name the stream,
// whose name is empty.
var exrPreamble = regexp.MustCompile(`^.* ""\. *`)

// err returns the first error of any call so far, or nil. place names the part of the file, for the message.
func (f *exrFile) err(place string) error {
	if f.handle.error[0] == 0 {
		return nil
	}
	return fmt.Errorf("in the %s: %s", place, exrPreamble.ReplaceAllString(strings.TrimRight(C.GoString(&f.handle.error[0]), ". \n"), ""))
}

func exrLayout(c *Channel) C.ks_exr_layout {
	bytes := c.Samples.Bytes()
	layout := C.ks_exr_layout{step: C.size_t(c.step * bytes), stride: C.size_t(c.stride * bytes)}
	layout.x_sampling = C.int(max(c.sampling.X, 1))
	layout.y_sampling = C.int(max(c.sampling.Y, 1))
	for number, samples := range exrTypes {
		if samples == c.Samples {
			layout._type = C.int(number)
		}
	}
	return layout
}

func fromEXRWindow(w C.ks_exr_window) image.Rectangle {
	return image.Rectangle{Max: image.Pt(int(w.width), int(w.height))}.Add(image.Pt(int(w.x), int(w.y)))
}

func toEXRWindow(r image.Rectangle) C.ks_exr_window {
	return C.ks_exr_window{x: C.int(r.Min.X), y: C.int(r.Min.Y), width: C.longlong(r.Dx()), height: C.longlong(r.Dy())}
}
