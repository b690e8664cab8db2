package compute

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
	"example.com/kernelscope/kernels"
)

// PoCL's image functions decide on format and sampler anew for each pixel. A lowered program is the same text after
// kernels.Lowered, in which an image is the address of its pixels, built for the formats that one launch has.

const loweredCache = "lowered"

// typeSet has a bit for each pixel.Type.
type typeSet uint16

// macro is an expression in t that is t for each of the set's channel types, and can be no other.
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

// variant is the channel types of the images that a launch reads and writes.
type variant struct{ read, written typeSet }

// variants holds a program's lowered forms. One that does not build is zero.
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

// loweredKernel returns false for a program that does not build lowered. The program may have been closed.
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

func (c *Context) buildLowered(p *Program, which variant) cl.Program {
	text := fmt.Sprintf("#define KERNELSCOPE_READ(t) %s\n#define KERNELSCOPE_WRITTEN(t) %s\n%s%s",
		which.read.macro(), which.written.macro(), kernels.Lowered, unrolled(withoutReadWrite(&source.Source{Text: p.text}).Text))
	key := diskcache.Key(c.Device.Name, c.Device.Driver, c.buildOptions(), text)
	if binary, ok := diskcache.Get[[]byte](loweredCache, key); ok {
		if built, err := c.CL.BuildBinary(c.Device, binary, c.buildOptions()); err == nil {
			return built
		}
	}
	built, _, err := c.buildQuietly(text)
	if err == nil && p.lasting && !slowBinary(c.Device, len(p.Kernels)) {
		if binary := built.Binary(); binary != nil {
			diskcache.Put(loweredCache, key, binary)
		}
	}
	return built
}

var countedLoop = regexp.MustCompile(`\bfor\s*\(\s*(?:int\s+)?\w+\s*=\s*(-?\d+)\s*;\s*\w+\s*<=?\s*\+?(\d+)\s*;`)

// unrolled asks for short loops around a read to be unrolled, which PoCL never does unasked. A text with hints of its own is left alone.
func unrolled(text string) string {
	const mostRounds, nearby = 5, 240
	if strings.Contains(text, "unroll") {
		return text
	}
	var out strings.Builder
	done := 0
	for _, at := range countedLoop.FindAllStringSubmatchIndex(text, -1) {
		from, _ := strconv.Atoi(text[at[2]:at[3]])
		to, _ := strconv.Atoi(text[at[4]:at[5]])
		quoted := strings.Count(text[strings.LastIndexByte(text[:at[0]], '\n')+1:at[0]], `"`)%2 == 1
		if to >= from && to < from+mostRounds && !quoted && strings.Contains(text[at[1]:min(at[1]+nearby, len(text))], "read_image") {
			out.WriteString(text[done:at[0]] + `_Pragma("unroll") `)
			done = at[0]
		}
	}
	return out.String() + text[done:]
}
