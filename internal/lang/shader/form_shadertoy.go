package shader

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// shadertoyMain shows the image pass without its alpha, as Shadertoy does. A buffer keeps its alpha.
// It has no swizzles, because a shader may have a macro such as w.
const shadertoyMain = `void main() {
    vec4 ks_color = vec4(0);
    mainImage(ks_color, vec2(gl_FragCoord));
    ks_dst = vec4(vec3(ks_color), ks_is_buffer != 0 ? ks_color[3] : 1.0);
}
`

var (
	colorParameter = regexp.MustCompile(`(\bmainImage\s*\(\s*)out\b`)
	headInMacro    = regexp.MustCompile(`#\s*define\b(?:.|\\\n)*\bvoid\s+mainImage\b`)
	// mainImageMacro matches the trick that renames the user's mainImage and wraps it, usually for antialiasing.
	mainImageMacro = regexp.MustCompile(`#\s*define\s+mainImage\b`)
)

func (c *compilation) applyShadertoy() {
	c.Form = Shadertoy
	c.Entry = "mainImage"
	c.modernize(c.main, "in")
	entry := shadertoyMain
	switch code := c.main.String(); {
	case !headInMacro.MatchString(code):
	case mainImageMacro.MatchString(code):
		entry = "#undef mainImage\n" + entry
	default: // The colour must start as zero, and withZeroedVariables does not look into macros.
		c.main.replace(colorParameter, func(groups []string) string { return groups[1] + "inout" })
	}
	c.surroundAsNeeded(c.main, c.shadertoyPrelude(), entry)
}

// shadertoyPrelude returns Shadertoy's declarations. iChannelResolution asks only for the sizes of the channels that are in use.
func (c *compilation) shadertoyPrelude() []string {
	code := c.main.String()
	var sizes []string
	for channel := range 4 {
		size := "vec3(0)"
		if regexp.MustCompile(fmt.Sprintf(`\biChannel(%d\b|Resolution\s*\[\s*%[1]d\s*\])`, channel)).MatchString(code) {
			size = fmt.Sprintf("vec3(textureSize(iChannel%d, 0), 1)", channel)
		}
		sizes = append(sizes, size)
	}
	return append(readPreludes("common", "shadertoy"), fmt.Sprintf("vec3 iChannelResolution[4] = vec3[4](%s);\n", strings.Join(sizes, ", ")))
}

var channelName = regexp.MustCompile(`^iChannel([0-3])$`)

// withSamplerOptions gives each of Shadertoy's channels the input of its number, and a parameter for its filter and its address
// mode, which Shadertoy keeps outside the code.
func withSamplerOptions(uniforms []Uniform) (all []Uniform) {
	for _, u := range uniforms {
		m := channelName.FindStringSubmatch(u.Path)
		if m == nil || u.Type.Opaque != Sampler {
			all = append(all, u)
			continue
		}

		option := Uniform{Path: u.Path + "_sampler", Place: u.Place, Type: Type{Scalar: "float", Opaque: SamplerState}, SamplerOf: u.Path}
		if tag, given := u.Notes.Tag("sampler"); given {
			option.Notes.Tags = append(option.Notes.Tags, tag)
		}
		channel, _ := strconv.Atoi(m[1])
		u.imply("bind", fmt.Sprint("input:", channel+1))
		all = append(all, u, option)
	}
	return all
}
