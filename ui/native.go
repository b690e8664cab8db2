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

typedef struct { float x, y; } vec2;
typedef struct { float x, y, z, w; } vec4;
void igTextUnformatted(const char *, const char *);
void igCalcTextSize(vec2 *, const char *, const char *, _Bool, float);
void igPushStyleColor_Vec4(int, vec4);
void igPopStyleColor(int);

// cimgui-go's calls copy their text, which took a sixth of a layout.
static const char *start(_GoString_ s) { return _GoStringLen(s) ? _GoStringPtr(s) : ""; }
static void write_text(_GoString_ s) { igTextUnformatted(start(s), start(s) + _GoStringLen(s)); }

static void write_colored(_GoString_ s, int use, vec4 color) {
    igPushStyleColor_Vec4(use, color);
    write_text(s);
    igPopStyleColor(1);
}

static float width_of(_GoString_ s) {
    vec2 size;
    igCalcTextSize(&size, start(s), start(s) + _GoStringLen(s), 0, -1);
    return size.x;
}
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

func text(s string) { C.write_text(s) }

func colored(color imgui.Vec4, s string) {
	C.write_colored(s, C.int(imgui.ColText), C.vec4{C.float(color.X), C.float(color.Y), C.float(color.Z), C.float(color.W)})
}

func widthOf(s string) float32 { return float32(C.width_of(s)) }
