package compute

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/signature"
	"example.com/kernelscope/internal/source"
)

// measureStructs sets Bytes on every parameter that is a struct or points to one. OpenCL has no query for that,
// and drivers differ in whether they check an argument's size, so a kernel that is added to the source asks sizeof.
func (c *Context) measureStructs(src *source.Source, kernels []signature.Kernel) error {
	var params []*signature.Param
	var body strings.Builder
	for _, k := range kernels {
		for i := range k.Params {
			if param := &k.Params[i]; param.Spelling != "" && param.Spelling != "void" {
				fmt.Fprintf(&body, "kernelscope_out[%d] = sizeof(%s);\n", len(params), param.Spelling)
				params = append(params, param)
			}
		}
	}
	if params == nil {
		return nil
	}
	sizes := make([]byte, 4*len(params))
	if err := c.ask(src.Text+"\nkernel void kernelscope_ask(global uint *kernelscope_out) {\n"+body.String()+"}\n", sizes); err != nil {
		return fmt.Errorf("%s: cannot find the size of %s (%s): %w", params[0].Place, params[0].Name, params[0].Spelling, err)
	}
	for i, param := range params {
		param.Bytes = int(binary.NativeEndian.Uint32(sizes[4*i:]))
	}
	return nil
}

// ask runs one work-item on a queue of its own, so that it waits for no frame.
func (c *Context) ask(text string, answer []byte) error {
	program, _, err := c.buildQuietly(text)
	if err != nil {
		return err
	}
	defer program.Close()
	kernel, kernelErr := program.NewKernel("kernelscope_ask")
	defer kernel.Close()
	queue, queueErr := c.CL.NewQueue(c.Device, false)
	defer queue.Close()
	out, outErr := c.CL.NewBuffer(len(answer), cl.ReadWrite)
	defer out.Close()
	if err := cmp.Or(kernelErr, queueErr, outErr); err != nil {
		return err
	}
	return cmp.Or(kernel.SetMem(0, out), queue.Launch(kernel, 1, [2]int{1, 1}, [2]int{}, nil), queue.ReadBuffer(out, answer))
}
