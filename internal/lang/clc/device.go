package clc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Device is what the front end must know of the compiler that will build a program. The zero Device is a plain device of
// OpenCL C 1.2 with images and no extension.
type Device struct {
	// Triple is clang's target, which decides the size of a pointer and what inline assembly may say. The default is spir64.
	Triple string
	// Extensions lists the device's extensions, each of which is also a macro.
	Extensions []string
	// Macros holds #define and #undef lines for the device's other macros.
	Macros string
	// PreprocessorFlags holds more flags for clang, such as -I, for a program whose includes are not expanded yet.
	PreprocessorFlags []string
}

func (d Device) pointerBytes() int {
	architecture, _, _ := strings.Cut(d.Triple, "-")
	if slices.Contains([]string{"spir", "nvptx", "i686", "arm", "armv7"}, architecture) {
		return 4
	}
	return 8
}

func (d Device) args(version string, extensions []string) []string {
	list := "-cl-ext=-all"
	for _, name := range extensions {
		list += ",+" + name
	}
	return []string{
		"-x", "cl", "-cl-std=" + version, "-target", cmp.Or(d.Triple, "spir64"), "-nogpulib", "-fasm", "-Xclang", list,
		"-fno-caret-diagnostics", "-fno-color-diagnostics", "-fno-spell-checking", "-fno-crash-diagnostics", "-ferror-limit=0",
		"-Wno-unused-command-line-argument", "-Wno-ignored-pragmas", "-Wno-psabi", "-",
	}
}

func (d Device) preprocessArgs() []string {
	return append(slices.Concat(d.args("CL1.2", d.Extensions), d.PreprocessorFlags), "-E", "-fuse-line-directives", "-Wno-builtin-macro-redefined")
}

// parseArgs asks for OpenCL C 3.0 with few of its optional features, which is 1.2 with read_write images. It allows double
// and half on every device, and leaves it to the driver to refuse them.
func (d Device) parseArgs() []string {
	features := []string{
		"cl_khr_fp64", "__opencl_c_fp64", "cl_khr_fp16", "cl_khr_3d_image_writes", "__opencl_c_3d_image_writes", "__opencl_c_images",
		"__opencl_c_read_write_images", "__opencl_c_int64", "cl_khr_byte_addressable_store", "__cl_clang_variadic_functions",
		"cl_clang_storage_class_specifiers", "cl_khr_subgroups", "cl_khr_depth_images",
	}
	return append(d.args("CL3.0", slices.Concat(d.Extensions, features)), "-fsyntax-only", "-Xclang", "-ast-dump=json")
}

// directives returns the lines that come before a program when it is preprocessed.
func (d Device) directives() string {
	var text strings.Builder
	for _, name := range driverMacros {
		fmt.Fprintf(&text, "#ifdef %s\n#undef %[1]s\n#define %[1]s %[1]s\n#endif\n", name)
	}
	for _, name := range slices.Concat(d.Extensions, []string{"__IMAGE_SUPPORT__"}) {
		fmt.Fprintf(&text, "#ifndef %s\n#define %[1]s 1\n#endif\n", name)
	}
	return text.String() + d.Macros + "\n"
}

// driverMacros lists the macros of OpenCL C whose values are each driver's own. The preprocessor leaves their names alone.
var driverMacros = func() []string {
	names := strings.Fields("NULL NAN INFINITY HUGE_VALF HUGE_VAL FP_ILOGB0 FP_ILOGBNAN as_size_t as_ptrdiff_t as_intptr_t as_uintptr_t")
	for name := range strings.FieldsSeq(`LOCAL_MEM_FENCE GLOBAL_MEM_FENCE IMAGE_MEM_FENCE
		ADDRESS_NONE ADDRESS_CLAMP_TO_EDGE ADDRESS_CLAMP ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT
		NORMALIZED_COORDS_FALSE NORMALIZED_COORDS_TRUE FILTER_NEAREST FILTER_LINEAR
		SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_INT24 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010
		SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT
		R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL`) {
		names = append(names, "CLK_"+name)
	}
	for name := range vectorNames() {
		names = append(names, "as_"+name)
	}
	slices.Sort(names)
	return names
}()
