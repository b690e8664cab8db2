package compute

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/signature"
)

// OpenCL has no query for a macro's value, a struct's size or a typedef's meaning. This file gets those answers from the
// driver's compiler, by running a small kernel.

// askMacros returns for each name the directives that define it as the driver does.
func (c *Context) askMacros(names []string) (directives []string, err error) {
	const bytesPerName = 1024
	var text strings.Builder
	text.WriteString("#define KERNELSCOPE_QUOTE(x) #x\n#define KERNELSCOPE_TEXT(x) KERNELSCOPE_QUOTE(x)\nconstant char kernelscope_values[] =\n")
	for _, name := range names {
		// The parentheses keep a value with commas in one argument.
		fmt.Fprintf(&text, "#ifdef %s\nKERNELSCOPE_TEXT((%[1]s))\n#endif\n\"\\n\"\n", name)
	}
	answer := make([]byte, bytesPerName*len(names))
	fmt.Fprintf(&text, `;
kernel void kernelscope_ask(global char *out) {
    for (int i = 0; i < %d && i < sizeof(kernelscope_values); i++) out[i] = kernelscope_values[i];
}`, len(answer))
	if err := c.runQueryKernel(text.String(), answer); err != nil {
		return nil, err
	}

	values := strings.Split(string(answer), "\n")
	if len(values) <= len(names) {
		return nil, fmt.Errorf("the values of %s are too long", strings.Join(names, ", "))
	}
	for i, name := range names {
		lines := "#undef " + name + "\n"
		if value := values[i]; len(value) >= len("()") {
			lines += fmt.Sprintf("#define %s %s\n", name, value[1:len(value)-1])
		}
		directives = append(directives, lines)
	}
	return directives, nil
}

// numberTypes lists the scalar and vector types that a typedef may turn out to be.
func (c *Context) numberTypes() (types []signature.Type) {
	bases := []string{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"}
	if c.Device.HasExtension("cl_khr_fp64") {
		bases = append(bases, "double")
	}
	for _, base := range bases {
		for _, width := range []int{1, 2, 3, 4, 8, 16} {
			types = append(types, signature.Type{Base: base, Width: width})
		}
	}
	return append(types, signature.Type{Base: "half", Width: 1})
}

// kindMacro returns the definition of KERNELSCOPE_KIND(T), which is T's index among the types plus 1, or 0 for any other type.
func kindMacro(types []signature.Type) string {
	var terms []string
	for i, t := range types {
		terms = append(terms, fmt.Sprintf("%d * __builtin_types_compatible_p(T, %s)", i+1, t.Element()))
	}
	return "\n#ifdef __clang__\n#define KERNELSCOPE_KIND(T) " + strings.Join(terms, " + ") + "\n#else\n#define KERNELSCOPE_KIND(T) 0\n#endif\n"
}

// resolveOpaqueTypes finds the meaning and the size of each parameter's type that clang has not laid out. That is so in a
// program that clang has not read or not understood, and for a struct under #pragma pack.
func (c *Context) resolveOpaqueTypes(p *Program) error {
	var params []*signature.Param
	var body strings.Builder
	for _, k := range p.Kernels {
		for i := range k.Params {
			if param := &k.Params[i]; param.StructName != "" && param.StructName != "void" && param.Bytes == 0 {
				fmt.Fprintf(&body, "kernelscope_out[%d] = (uint2)(sizeof(%s), KERNELSCOPE_KIND(%[2]s));\n", len(params), param.StructName)
				params = append(params, param)
			}
		}
	}
	if params == nil {
		return nil
	}

	answers := make([]byte, 8*len(params)) // a size and a kind for each parameter
	numberTypes := c.numberTypes()
	text := p.Plain.Text + kindMacro(numberTypes) + "kernel void kernelscope_ask(global uint2 *kernelscope_out) {\n" + body.String() + "}\n"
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
