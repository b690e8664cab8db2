// Package perpixel generates the kernels that call per-pixel functions. KernelFor generates a kernel for one function,
// and Fuse a kernel for several functions that feed each other, each described by a FusedFunction. FuseFilter
// puts such functions into the reads and writes of a filter.
package perpixel

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// WithKernel returns a program followed by the kernel that KernelFor has generated for one of its functions. The function
// is renamed, so that the kernel can take its name.
func WithKernel(src *source.Source, function, kernel string) *source.Source {
	const format = "#undef %s\n#define %[1]s %s%[1]s\n%[3]s\n#undef %[1]s\n%[4]s"
	return src.Edited(fmt.Sprintf(format, function, source.FunctionPrefix, src.Text, kernel))
}

// KernelFor returns the source of the kernel that calls a function.
func KernelFor(f *signature.Function) string {
	body := callText("kernelscope_c", source.FunctionPrefix+f.Name, f, f.Names, nil)
	size := f.Names[f.OwnParams()]
	output := f.Names[f.OwnParams()+1]
	return source.AtLine(f.Line) + kernelText(f.Name, f.Declared, size, onePixel(body, output, "kernelscope_c"))
}

// onePixel returns the statement that makes the work-item's own pixel.
func onePixel(body, output, result string) string {
	return fmt.Sprintf("if (kernelscope_p.x < kernelscope_size.x) { %swrite_imagef(%s, kernelscope_p, %s); }", body, output, result)
}

// kernelText returns a generated kernel, whose work-items run the statement `work` if they are within the picture's
// height. It is all on one line, so that a compiler's message about any part of it names the line of the function.
func kernelText(name string, params []string, size, work string) string {
	return fmt.Sprintf("kernel void %s(%s) { "+
		"const sampler_t kernelscope_edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST; (void)kernelscope_edge; "+
		"int2 kernelscope_p = (int2)(get_global_id(0), get_global_id(1)), kernelscope_size = %s; "+
		"if (kernelscope_p.y < kernelscope_size.y) %s }\n", name, strings.Join(params, ", "), size, work)
}

// supplied holds the expression for each argument that the generated kernel works out by itself.
var supplied = map[signature.Supply]string{
	signature.Position: "kernelscope_p", signature.PositionX: "kernelscope_p.x", signature.PositionY: "kernelscope_p.y", signature.OutputSize: "kernelscope_size",
	signature.Centre: "(convert_float2(kernelscope_p) + 0.5f) / convert_float2(kernelscope_size)",
}

// callText returns the statements that call a function and put its result in a variable. names holds the name of each
// parameter of the function's kernel. A parameter that is marked in computed names a pixel's value, and not an image
// to read it from.
func callText(variable, callee string, f *signature.Function, names []string, computed map[int]bool) string {
	var text strings.Builder
	var args []string
	alpha := ""
	param := 0
	for _, gets := range f.Gets {
		if !gets.FromKernel() {
			args = append(args, supplied[gets])
			continue
		}
		arg := names[param]
		if gets != signature.Passed && !computed[param] {
			arg = fmt.Sprintf("%s_%d", variable, param)
			fmt.Fprintf(&text, "float4 %s = read_imagef(%s, kernelscope_edge, kernelscope_p); ", arg, names[param])
		}
		if gets != signature.Passed && alpha == "" {
			alpha = arg + ".w"
		}
		if gets == signature.RGB {
			arg += ".xyz"
		}
		args = append(args, arg)
		param++
	}

	value := fmt.Sprintf("%s(%s)", callee, strings.Join(args, ", "))
	if !f.Alpha {
		value = fmt.Sprintf("(float4)(%s, %s)", value, cmp.Or(alpha, "1.0f"))
	}
	return fmt.Sprintf("%sfloat4 %s = %s; ", &text, variable, value)
}
