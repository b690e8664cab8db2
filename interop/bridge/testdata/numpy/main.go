// This program is built as a C library, through which check.py drives a bridge.
package main

// #include <stdbool.h>
import "C"

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"unsafe"

	"example.com/kernelscope/interop/bridge"
	"example.com/kernelscope/interop/dlpack"
)

const source = `
kernel void mirror(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, (int2)(get_image_width(src) - 1 - p.x, p.y)));
}
kernel void square(global int *values) { values[get_global_id(0)] = get_global_id(0) * get_global_id(0); }`

var (
	b       *bridge.Bridge
	program *bridge.Program
	buffer  *bridge.Object
	alive   atomic.Int32
)

func main() {}

// text returns the error's text, or NULL for no error. The exported calls report errors in this way.
func text(err error) *C.char {
	if err == nil {
		return nil
	}
	return C.CString(err.Error())
}

// give exports a tensor to the caller, and counts it as alive until its deleter runs.
func give(t *dlpack.Tensor, versioned C.bool, out *unsafe.Pointer) (err error) {
	deleter := t.Deleter
	alive.Add(1)
	t.Deleter = func() {
		alive.Add(-1)
		if deleter != nil {
			deleter()
		}
	}
	if versioned {
		*out, err = t.Export()
	} else {
		*out, err = t.ExportLegacy()
	}
	return err
}

//export tensors_alive
func tensors_alive() C.int { return C.int(alive.Load()) }

//export open_bridge
func open_bridge(queue *unsafe.Pointer) *C.char {
	var err error
	b, err = bridge.OpenHeadless(bridge.Options{})
	if err != nil {
		return text(err)
	}
	fmt.Println(b.Info())
	*queue = b.Native().Queue
	program, err = b.Build(source)
	return text(err)
}

//export mirror
func mirror(managed unsafe.Pointer, versioned C.bool, width, height C.int, format *C.char, out *unsafe.Pointer) *C.char {
	take := dlpack.ImportLegacy
	if versioned {
		take = dlpack.Import
	}
	given, err := take(managed)
	if err != nil {
		return text(err)
	}
	defer given.Close()
	w := int(width)
	h := int(height)
	f := bridge.Format(C.GoString(format))
	src, errSrc := b.NewTexture(w, h, f, bridge.ReadOnly)
	dst, errDst := b.NewTexture(w, h, f, bridge.WriteOnly)
	if err := cmp.Or(errSrc, errDst); err != nil {
		return text(err)
	}
	if err := cmp.Or(src.Write(given), b.Acquire(src, dst), program.Run("mirror", w, h, src, dst), b.Release()); err != nil {
		return text(err)
	}
	result, err := dst.Read()
	if err != nil {
		return text(err)
	}
	return text(give(result, versioned, out))
}

//export view_squares
func view_squares(n C.int, out *unsafe.Pointer) *C.char {
	var err error
	buffer, err = b.NewBuffer(4*int(n), bridge.ReadWrite)
	if err != nil {
		return text(err)
	}
	if err := cmp.Or(b.Acquire(buffer), program.Run("square", int(n), 1, buffer)); err != nil {
		return text(err)
	}
	view, err := buffer.View(dlpack.Int32, int(n))
	if err != nil {
		return text(err)
	}
	return text(give(view, false, out))
}

//export release
func release() *C.char { return text(b.Release()) }

//export close_bridge
func close_bridge() *C.char { return text(b.Close()) }
