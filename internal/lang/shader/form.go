package shader

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Form is a convention by which a shader gets its inputs and gives its result.
type Form string

// The forms, named as reports name them.
const (
	Compute    Form = "compute"
	Shadertoy  Form = "Shadertoy"
	ISF        Form = "ISF"
	Transition Form = "gl-transitions"
	Plain      Form = "fragment"
	Module     Form = "SPIR-V"
)

var (
	computeOnly       = regexp.MustCompile(`\b(local_size_[xyz]|gl_(Global|Local)InvocationID|gl_WorkGroupID)`)
	definesMain       = regexp.MustCompile(`\bvoid\s+main\s*\(`)
	definesMainImage  = regexp.MustCompile(`\b(void|define)\s+mainImage\b`)
	definesTransition = regexp.MustCompile(`\bvec4\s+transition\s*\(`)
	otherEntries      = regexp.MustCompile(`\b(mainSound|mainCubemap|mainVR|gl_Position)\b`)
)

// applyForm finds the program's form from its content, and completes its texts as that form's host would.
func (c *compilation) applyForm() error {
	code := c.main.String()
	used := words(code)
	hasMain := definesMain.MatchString(code)
	if hasMain && (used["mainImage"] || definesTransition.MatchString(code)) { // Such a main is often there for another host.
		hasMain = definesMain.MatchString(c.main.activeCode())
	}
	_, hasHeader := source.ISFHeader(c.Files[0].Text)
	switch {
	case computeOnly.MatchString(code) || strings.EqualFold(filepath.Ext(c.Source.Name()), ".comp"):
		return c.applyCompute()
	case hasHeader:
		return c.applyISF()
	case !hasMain && definesTransition.MatchString(code) && !definesMainImage.MatchString(code):
		c.applyTransition()
	case !hasMain && used["mainImage"]:
		c.applyShadertoy()
	case otherEntries.MatchString(code) && !used["gl_FragCoord"] && !used["gl_FragColor"]:
		return fmt.Errorf("%s has %s, so it makes no picture; a node needs a fragment or a compute shader", c.Source.Name(), otherEntries.FindString(code))
	case used["main"]:
		c.applyPlain()
	default:
		return fmt.Errorf("%s has no entry; a shader defines main, Shadertoy's mainImage, or the transition of gl-transitions", c.Source.Name())
	}
	return nil
}

// driversLayout matches the layouts of a block that leave the offsets to the driver, which SPIR-V cannot do.
var driversLayout = regexp.MustCompile(`(\blayout\s*\([^)]*?)\b(?:shared|packed)\b`)

var localSize = regexp.MustCompile(`\blocal_size_`)

func (c *compilation) applyCompute() error {
	c.Form = Compute
	if c.main.Version() == 0 {
		return fmt.Errorf("%s:1: a shader needs a version; start it with \"#version 430\"", c.Source.Name())
	}
	if !localSize.MatchString(c.main.String()) {
		return fmt.Errorf("%s:1: a compute shader needs the size of its work-group; add \"layout(local_size_x = 16, local_size_y = 16) in;\"", c.Source.Name())
	}
	c.main.replace(driversLayout, func(groups []string) string { return groups[1] + "std140" })
	if c.main.isES() { // glslang makes no SPIR-V for GL from GLSL ES.
		c.main.SetVersion(desktopVersion)
	}
	return nil
}
