package ui

/*
#include <stdarg.h>
#include <stdio.h>

// cimgui-go's prebuilt archive wants this name from glibc 2.38. The label keeps newer headers from renaming vsscanf.
int plain_vsscanf(const char *, const char *, va_list) __asm__("vsscanf");
__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int n = plain_vsscanf(text, format, values);
    va_end(values);
    return n;
}

void ImDrawList_AddPolyline(void *list, const void *points, int count, unsigned color, int flags, float thickness);
*/
import "C"

import (
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
)

// polyline stands in for cimgui-go's, which passes on the first point alone.
func polyline(list *imgui.DrawList, points []imgui.Vec2, color uint32, thickness float32) {
	C.ImDrawList_AddPolyline(unsafe.Pointer(list.CData), unsafe.Pointer(&points[0]), C.int(len(points)), C.uint(color), 0, C.float(thickness))
}
