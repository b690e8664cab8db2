package compute

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// numberTypes lists the scalar and vector types that a typedef may turn out to be.
var numberTypes = func() (types []signature.Type) {
	for _, base := range []string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"} {
		for _, width := range []int{1, 2, 3, 4, 8, 16} {
			types = append(types, signature.Type{Base: base, Width: width})
		}
	}
	return types
}()

// kindMacro returns the definition of KERNELSCOPE_KIND(T), which is T's index in numberTypes plus 1, or 0 for any other type.
func kindMacro() string {
	var terms []string
	for i, t := range numberTypes {
		terms = append(terms, fmt.Sprintf("%d * __builtin_types_compatible_p(T, %s)", i+1, t.Element()))
	}
	return "\n#ifdef __clang__\n#define KERNELSCOPE_KIND(T) " + strings.Join(terms, " + ") + "\n#else\n#define KERNELSCOPE_KIND(T) 0\n#endif\n"
}

// resolveOpaqueTypes finds the size of each struct that the kernels take, and the meaning of each typedef that an #if
// chooses. OpenCL has no query for either, so a kernel is appended to the source that gets the answers from the compiler.
func (c *Context) resolveOpaqueTypes(src *source.Source, kernels []signature.Kernel) error {
	var params []*signature.Param
	var body strings.Builder
	for _, k := range kernels {
		for i := range k.Params {
			if param := &k.Params[i]; param.StructName != "" && param.StructName != "void" {
				fmt.Fprintf(&body, "kernelscope_out[%d] = (uint2)(sizeof(%s), KERNELSCOPE_KIND(%[2]s));\n", len(params), param.StructName)
				params = append(params, param)
			}
		}
	}
	if params == nil {
		return nil
	}

	answers := make([]byte, 8*len(params)) // a size and a kind for each parameter
	text := src.Text + kindMacro() + "kernel void kernelscope_ask(global uint2 *kernelscope_out) {\n" + body.String() + "}\n"
	if err := c.runQueryKernel(text, answers); err != nil {
		return fmt.Errorf("%s: cannot find the size of %s (%s): %w", params[0].Place, params[0].Name, params[0].StructName, err)
	}

	for i, param := range params {
		if kind := binary.NativeEndian.Uint32(answers[8*i+4:]); kind > 0 && int(kind) <= len(numberTypes) {
			param.Type.Base = numberTypes[kind-1].Base
			param.Type.Width = numberTypes[kind-1].Width
		} else {
			param.Bytes = int(binary.NativeEndian.Uint32(answers[8*i:]))
		}
	}
	return nil
}

// runQueryKernel builds the text, runs one work-item of its kernel kernelscope_ask, and reads the result into answer.
// It uses a queue of its own, so that it does not wait for a running frame.
func (c *Context) runQueryKernel(text string, answer []byte) error {
	program, _, err := c.buildQuietly(text)
	if err != nil {
		return err
	}
	defer program.Close()
	kernel, err := program.NewKernel("kernelscope_ask")
	if err != nil {
		return err
	}
	defer kernel.Close()
	queue, err := c.CL.NewQueue(c.Device, false)
	if err != nil {
		return err
	}
	defer queue.Close()
	out, err := c.CL.NewBuffer(len(answer), cl.ReadWrite)
	if err != nil {
		return err
	}
	defer out.Close()
	return cmp.Or(kernel.SetMem(0, out), queue.Launch(kernel, 1, [2]int{1, 1}, [2]int{}, nil), queue.ReadBuffer(out, answer))
}
