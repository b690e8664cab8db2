package shader

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// shadertoyMain shows the image pass without its alpha, as Shadertoy does. A buffer keeps its alpha.
const shadertoyMain = `void main() {
    vec4 ks_color = vec4(0);
    mainImage(ks_color, gl_FragCoord.xy);
    ks_dst = vec4(ks_color.xyz, ks_is_buffer != 0 ? ks_color.w : 1.0);
}
`

var colorParameter = regexp.MustCompile(`(\bmainImage\s*\(\s*)out\b`)

func (c *compilation) applyShadertoy() {
	c.Form = Shadertoy
	c.Entry = "mainImage"
	c.modernize(c.main, "in")
	// Many shaders add to their colour without setting it first, which in WebGL starts from zero.
	c.main.replace(colorParameter, func(groups []string) string { return groups[1] + "inout" })
	c.surroundAsNeeded(c.main, c.shadertoyPrelude(), shadertoyMain)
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
