package ui

/*
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <stdlib.h>

// cimgui-go's prebuilt archive calls __isoc23_sscanf, which glibc has only from version 2.38 on. This weak definition
// supplies it. The asm label keeps newer headers from renaming vsscanf.
int plain_vsscanf(const char *, const char *, va_list) __asm__("vsscanf");
__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int n = plain_vsscanf(text, format, values);
    va_end(values);
    return n;
}

// These functions of cimgui are in that archive.
void ImDrawList_AddPolyline(void *list, const void *points, int count, unsigned color, int flags, float thickness);

typedef struct { float x, y; } vec2;
typedef struct { float x, y, z, w; } vec4;
void igTextUnformatted(const char *, const char *);
void igCalcTextSize(vec2 *, const char *, const char *, _Bool, float);
void igPushStyleColor_Vec4(int, vec4);
void igPopStyleColor(int);

// The functions below pass Go's strings to ImGui in place. cimgui-go's own functions copy each text, which would take a
// sixth of the time of a layout.
static const char *text_start(_GoString_ s) { return _GoStringLen(s) ? _GoStringPtr(s) : ""; }
static void draw_text(_GoString_ s) { igTextUnformatted(text_start(s), text_start(s) + _GoStringLen(s)); }

static void draw_colored_text(_GoString_ s, int slot, vec4 color) {
    igPushStyleColor_Vec4(slot, color);
    draw_text(s);
    igPopStyleColor(1);
}

static float text_width(_GoString_ s) {
    vec2 size;
    igCalcTextSize(&size, text_start(s), text_start(s) + _GoStringLen(s), 0, -1);
    return size.x;
}

// These are the first fields of ImGuiPlatformIO.
typedef void (*set_clipboard_function)(void *, const char *);
typedef const char *(*get_clipboard_function)(void *);
typedef struct { get_clipboard_function get_clipboard; set_clipboard_function set_clipboard; } platform_io;
platform_io *igGetPlatformIO_Nil(void);

static set_clipboard_function real_set_clipboard;
static char *captured_text;
static void capture_text(void *context, const char *text) {
    free(captured_text);
    captured_text = strdup(text);
}

static void begin_capture(void) {
    capture_text(0, "");
    real_set_clipboard = igGetPlatformIO_Nil()->set_clipboard;
    igGetPlatformIO_Nil()->set_clipboard = capture_text;
}

static const char *end_capture(void) {
    igGetPlatformIO_Nil()->set_clipboard = real_set_clipboard;
    return captured_text;
}

static get_clipboard_function real_get_clipboard;
static char *supplied_text;
static const char *supply_text(void *context) { return supplied_text; }

static void begin_supply(_GoString_ s) {
    supplied_text = strndup(text_start(s), _GoStringLen(s));
    real_get_clipboard = igGetPlatformIO_Nil()->get_clipboard;
    igGetPlatformIO_Nil()->get_clipboard = supply_text;
}

static void end_supply(void) {
    igGetPlatformIO_Nil()->get_clipboard = real_get_clipboard;
    free(supplied_text);
}
*/
import "C"

import (
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
)

// addPolyline replaces cimgui-go's AddPolyline, which passes only the first point on to ImGui.
func addPolyline(list *imgui.DrawList, points []imgui.Vec2, color uint32, thickness float32) {
	first := unsafe.Pointer(&points[0])
	C.ImDrawList_AddPolyline(unsafe.Pointer(list.CData), first, C.int(len(points)), C.uint(color), 0, C.float(thickness))
}

// captureClipboard returns the text that a function copies, and leaves the real clipboard alone. The text widget has no other
// way to tell what is selected.
func captureClipboard(copyText func()) string {
	C.begin_capture()
	copyText()
	return C.GoString(C.end_capture())
}

// supplyClipboard gives a text to a function that pastes, and leaves the real clipboard alone. The text widget has no other way
// to insert text that can be undone.
func supplyClipboard(text string, paste func()) {
	C.begin_supply(text)
	paste()
	C.end_supply()
}

// plainText draws text as it is, in the current colour.
func plainText(text string) { C.draw_text(text) }

// coloredText draws text as it is.
func coloredText(color imgui.Vec4, text string) {
	C.draw_colored_text(text, C.int(imgui.ColText), C.vec4{C.float(color.X), C.float(color.Y), C.float(color.Z), C.float(color.W)})
}

// textWidth returns the width of a text in the current font.
func textWidth(text string) float32 { return float32(C.text_width(text)) }
