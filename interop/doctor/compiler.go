package doctor

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/rawroute"
)

// ilModule returns a SPIR-V 1.0 module for: kernel void run(global uint *out) { *out = ilAnswer; }
func ilModule() (module []byte) {
	const ( // result IDs
		void = iota + 1
		uint32Type
		pointer
		signature
		answer
		function
		out
		label
		bound
	)
	const ( // operands
		addresses      = 4
		kernel         = 6
		physical64     = 2
		openCL         = 2
		crossWorkgroup = 5
		name           = 'r' | 'u'<<8 | 'n'<<16
	)
	words := []uint32{0x07230203, 0x00010000, 0, bound, 0}
	op := func(code uint32, operands ...uint32) {
		words = append(words, uint32(len(operands)+1)<<16|code)
		words = append(words, operands...)
	}
	op(17, addresses)                           // OpCapability
	op(17, kernel)                              // OpCapability
	op(14, physical64, openCL)                  // OpMemoryModel
	op(15, kernel, function, name)              // OpEntryPoint
	op(19, void)                                // OpTypeVoid
	op(21, uint32Type, 32, 0)                   // OpTypeInt
	op(32, pointer, crossWorkgroup, uint32Type) // OpTypePointer
	op(33, signature, void, pointer)            // OpTypeFunction
	op(43, uint32Type, answer, ilAnswer)        // OpConstant
	op(54, void, function, 0, signature)        // OpFunction
	op(55, pointer, out)                        // OpFunctionParameter
	op(248, label)                              // OpLabel
	op(62, out, answer)                         // OpStore
	op(253)                                     // OpReturn
	op(56)                                      // OpFunctionEnd
	module, _ = binary.Append(nil, binary.NativeEndian, words)
	return module
}

const ilAnswer = 0xC0FFEE

// buildAndRun builds a program, runs its kernel once, and returns the 32-bit word that the kernel wrote.
func (p prober) buildAndRun(build func(cl.Context) (cl.Program, string, error)) (uint32, error) {
	c, err := compute.NewContext(p.Device, cl.GLContext{}, false)
	if err != nil {
		return 0, err
	}
	defer c.Close()

	program, log, err := build(c.CL)
	if err != nil {
		return 0, rawroute.WithLog(err, log)
	}
	defer program.Close()
	kernel, err := program.NewKernel("run")
	if err != nil {
		return 0, err
	}
	defer kernel.Close()
	out, err := c.CL.NewBuffer(4, cl.ReadWrite)
	if err != nil {
		return 0, err
	}
	defer out.Close()

	word := make([]byte, 4)
	err = cmp.Or(
		c.Queue.WriteBuffer(out, word),
		kernel.SetMem(0, out),
		c.Queue.Launch(kernel, 1, [2]int{1, 1}, [2]int{}, nil),
		c.Queue.ReadBuffer(out, word),
	)
	return binary.NativeEndian.Uint32(word), err
}

// checkIL checks that the device runs a SPIR-V program.
func (p prober) checkIL(c *diagnosis.Check) error {
	versions := p.Device.ILVersions()
	listed := strings.Contains(versions, "SPIR-V") || p.Device.HasExtension("cl_khr_il_program")
	absent := rawroute.Absent(errors.New("the device takes no SPIR-V"))
	// The dispatch table of an OpenCL 1.x driver ends before clCreateProgramWithIL, so the call is not safe to try.
	if !listed && strings.Contains(p.Device.Driver, "OpenCL 1.") {
		return absent
	}

	word, err := p.buildAndRun(func(context cl.Context) (cl.Program, string, error) {
		return context.BuildIL(p.Device, ilModule())
	})
	switch {
	case err != nil && !listed:
		return absent
	case err == nil && word != ilAnswer:
		return fmt.Errorf("the kernel wrote %#x for %#x", word, ilAnswer)
	}
	c.Detail = cmp.Or(versions, diagnosis.NoILVersion)
	return err
}

// checkFloatLiteral checks that the compiler reads 0.5f correctly under the user's locale. The source has a random
// name in it, so that no cache can answer.
func (p prober) checkFloatLiteral(*diagnosis.Check) error {
	if !useUserLocale() {
		return rawroute.Absent(errors.New("the locale has no decimal comma that could be misread"))
	}
	text := fmt.Sprintf("kernel void run(global float *out%s) { *out%[1]s = 0.5f; }", rand.Text())
	word, err := p.buildAndRun(func(context cl.Context) (cl.Program, string, error) {
		return compute.BuildSource(context, p.Device, text, "")
	})
	if got := math.Float32frombits(word); err == nil && got != 0.5 {
		return fmt.Errorf("the compiler read 0.5f as %g", got)
	}
	return err
}
