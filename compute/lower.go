package compute

import (
	"fmt"
	"sync"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/kernels"
)

// Lowering replaces a program's images by plain memory. It is done on PoCL, whose image functions are slow because they
// examine the format and the sampler again for each pixel. A lowered program is the same text behind the prelude
// kernels.Lowered, in which an image is the address of its pixels. It is built for the formats that one launch uses.
//
// This file builds lowered programs, and lower_step.go decides when a step uses one.

// typeSet is a set of channel types, with a bit for each pixel.Type.
type typeSet uint16

// macro returns an OpenCL C expression in t. Its value is t for each channel type in the set, and is never a type
// outside the set, which lets the compiler drop the code for all other types.
func (s typeSet) macro() string {
	text := ""
	for t := pixel.Type(0); s>>t != 0; t++ {
		native := ImageFormat(pixel.Format{Channels: 4, Type: t}).Type
		switch {
		case s>>t&1 == 0:
		case text == "":
			text = fmt.Sprint(native)
		default:
			text = fmt.Sprintf("((t) == %d ? %[1]d : %s)", native, text)
		}
	}
	if text == "" {
		return "CLK_FLOAT"
	}
	return text
}

// variant identifies one lowered build of a program, by the channel types of the images that a launch reads and writes.
type variant struct{ read, written typeSet }

// variants holds a program's lowered builds. A variant that has failed to build is stored as a zero cl.Program.
type variants struct {
	lock   sync.Mutex
	built  map[variant]cl.Program
	closed bool
}

func (v *variants) has(which variant) bool {
	v.lock.Lock()
	defer v.lock.Unlock()
	_, ok := v.built[which]
	return ok
}

func (v *variants) close() {
	v.lock.Lock()
	defer v.lock.Unlock()
	for _, p := range v.built {
		p.Close()
	}
	v.built = nil
	v.closed = true
}

// loweredKernel returns a lowered kernel, and builds its variant if need be. It reports false if the program does not
// build when lowered. The program may already have been closed.
func (c *Context) loweredKernel(p *Program, name string, which variant) (cl.Kernel, bool) {
	v := &p.lowered
	v.lock.Lock()
	defer v.lock.Unlock()
	built, known := v.built[which]
	if !known {
		built = c.buildLowered(p, which)
	}
	switch {
	case v.closed:
		defer built.Close()
	case v.built == nil:
		v.built = map[variant]cl.Program{which: built}
	default:
		v.built[which] = built
	}

	if built == (cl.Program{}) {
		return cl.Kernel{}, false
	}
	kernel, err := (&Program{CL: built}).newKernel(name)
	return kernel, err == nil
}

// buildLowered builds a variant or loads it from the disk cache. It returns zero if the variant does not build.
func (c *Context) buildLowered(p *Program, which variant) cl.Program {
	text := fmt.Sprintf("#define KERNELSCOPE_READ(t) %s\n#define KERNELSCOPE_WRITTEN(t) %s\n%s%s",
		which.read.macro(), which.written.macro(), kernels.Lowered, p.Lowered.Text)

	if built, ok := c.buildFromCache(text); ok {
		return built
	}

	built, _, err := c.buildQuietly(text)
	if err == nil && p.cached {
		c.cacheBinary(built, text, len(p.Kernels))
	}
	return built
}
