package perpixel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// Filter is a node that takes per-pixel functions into its reads and writes.
type Filter struct {
	Source     *source.Source
	Passes     []signature.Kernel // At least one of them has a FusableProgram.
	FusedNames []string           // by pass: the name of its kernel in the fused program
}

// FuseFilter returns a program with the filter's passes. The first pass applies the functions `before` to each pixel that
// it reads, and the last pass applies `after` to each pixel that it writes. Each function takes one pixel, as the first
// parameter of its kernel, and none of `before` takes a position or a size. Each pass takes its own parameters, then its
// size, and then the other parameters of each function.
func FuseFilter(name string, before, after []FusedFunction, filter Filter) *source.Source {
	program := newJoinedProgram(name)
	params := ", int2 kernelscope_size"
	args := ", kernelscope_reads, kernelscope_writes, kernelscope_size"
	var calls []string
	for i, link := range slices.Concat(before, after) {
		f := link.Kernel.Function
		names := []string{"kernelscope_c"}
		for _, param := range link.Kernel.Params[1:f.OwnParams()] {
			names = append(names, paramName(i, param))
			params += ", " + declare(param.Type, paramName(i, param))
			args += ", " + paramName(i, param)
		}
		call := callText(resultName(i), program.addFunction(link), f, names, map[int]bool{0: true})
		calls = append(calls, fmt.Sprintf("%skernelscope_c = %s; ", call, resultName(i)))
	}

	// The passes share their helper functions, so two constants tell a helper which pass has called it.
	var text strings.Builder
	fmt.Fprintf(&text, "#define %s %s\n", signature.KernelParamsHook, params)
	fmt.Fprintf(&text, "#define %s , bool kernelscope_reads, bool kernelscope_writes%s\n", signature.HelperParamsHook, params)
	fmt.Fprintf(&text, "#define %s %s\n", signature.ArgsHook, args)
	fusable := ""
	for i, pass := range filter.Passes {
		fmt.Fprintf(&text, "#define %s %s\n", pass.Name, filter.FusedNames[i])
		fmt.Fprintf(&text, "#define %s%s const bool kernelscope_reads = %t, kernelscope_writes = %t;\n", signature.StartHook, pass.Name, i == 0, i == len(filter.Passes)-1)
		fusable = cmp.Or(fusable, pass.FusableProgram)
	}

	text.WriteString(source.AtLine(1))
	fmt.Fprintf(&text, "__attribute__((always_inline)) float4 %s(float4 kernelscope_c %s) { if (kernelscope_reads) { %s} return kernelscope_c; }\n",
		signature.ReadHook, signature.HelperParamsHook, strings.Join(calls[:len(before)], ""))
	fmt.Fprintf(&text, "__attribute__((always_inline)) void %s(write_only image2d_t kernelscope_out, int2 kernelscope_p, float4 kernelscope_c %s) "+
		"{ if (kernelscope_writes) { %s} write_imagef(kernelscope_out, kernelscope_p, kernelscope_c); }\n",
		signature.WriteHook, signature.HelperParamsHook, strings.Join(calls[len(before):], ""))

	fused := program.source
	text.WriteString(fused.Append(filter.Source, fusable))
	fused.Text += text.String()
	if filter.Source.IsBuiltIn() { // The functions index no memory, so they need no guards either.
		fused.Guards = source.NoGuards
	}
	return fused
}
