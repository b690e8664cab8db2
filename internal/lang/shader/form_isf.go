package shader

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
)

// Limits on an ISF header.
const (
	maxISFNames  = 256
	maxISFPasses = 64
)

// isfVertexPrelude gives the corners of a quad that covers the picture.
const isfVertexPrelude = `out vec2 isf_FragNormCoord;
void isf_vertShaderInit() { isf_FragNormCoord = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(isf_FragNormCoord * 2.0 - 1.0, 0, 1); }
`

var (
	isfTypes   = map[string]string{"event": "bool", "bool": "bool", "long": "int", "float": "float", "point2d": "vec2", "color": "vec4", "image": Sampler}
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// isfUniform is a uniform that a header declares.
type isfUniform struct {
	Uniform
	glslType string
}

func (c *compilation) applyISF() error {
	c.Form = ISF
	c.Entry = "ks_main"
	header, err := readISFHeader(c.Files[0])
	if err != nil {
		return err
	}
	if len(header.Passes) > maxISFPasses || len(header.Inputs)+len(header.Imported) > maxISFNames {
		return fmt.Errorf("%s:1: the ISF header is past the limit of %d passes, or of %d inputs", c.Source.Name(), maxISFPasses, maxISFNames)
	}
	shown := c.readISFPasses(header)
	uniforms, err := c.isfUniforms(header)
	if err != nil {
		return err
	}

	// If the last pass draws into a target, one more pass shows that target.
	fragmentMain := fragColorMain
	vertexMain := "void main() { ks_main(); gl_Position.y = -gl_Position.y; }\n"
	if shown != "" {
		const withLastPass = "void main() { if (PASSINDEX == %d) %s; else ks_main(); %s; }\n"
		fragmentMain = fmt.Sprintf(withLastPass, len(c.Passes)-1, "ks_gl_FragColor = IMG_THIS_PIXEL("+shown+")", "ks_dst = ks_gl_FragColor")
		vertexMain = fmt.Sprintf(withLastPass, len(c.Passes)-1, "isf_vertShaderInit()", "gl_Position.y = -gl_Position.y")
	}

	position := "vec2 isf_FragNormCoord = gl_FragCoord.xy / RENDERSIZE;\n"
	if c.vertex != nil {
		position = "in vec2 isf_FragNormCoord;\n"
		c.completeISFStage(c.vertex, "out", uniforms, isfVertexPrelude, vertexMain)
	}
	c.completeISFStage(c.main, "in", uniforms, position+fragColor, fragmentMain)

	c.finish = func(*declarations) error {
		c.Notes.Help = strings.Join(strings.Fields(string(header.Description)), " ")
		c.Notes.Tags = nil
		for _, declared := range uniforms {
			i := slices.IndexFunc(c.Uniforms, func(u Uniform) bool { return u.Path == declared.Path })
			if i < 0 {
				return fmt.Errorf("%s: %s is no uniform, since a macro has the same name", declared.Place, declared.Path)
			}
			c.Uniforms[i].Place = declared.Place
			c.Uniforms[i].Notes = declared.Notes
		}
		return nil
	}
	return nil
}

// completeISFStage adds the header's uniforms, ISF's own names and an entry to one stage. own holds the stage's own declarations.
func (c *compilation) completeISFStage(t *Text, varying string, uniforms []isfUniform, own, entry string) {
	c.modernize(t, varying)
	t.rename(map[string]string{"main": c.Entry, "vv_FragNormCoord": "isf_FragNormCoord", "vv_vertShaderInit": "isf_vertShaderInit"})

	prelude := readPreludes("common", "isf")
	firstMacro := slices.IndexFunc(prelude, func(line string) bool { return strings.HasPrefix(line, "#define") })
	prelude = slices.Insert(prelude, firstMacro, slices.Collect(strings.Lines(own))...)
	var always []string
	for _, u := range uniforms {
		always = append(always, u.Path)
		prelude = append(prelude, fmt.Sprintf("uniform %s %s;\n", u.glslType, u.Path))
		if u.glslType == Sampler { // Older hosts define these names, and some shaders use them.
			prelude = append(prelude,
				fmt.Sprintf("vec4 _%[1]s_imgRect = vec4(0, 0, IMG_SIZE(%[1]s));\n", u.Path),
				fmt.Sprintf("vec2 _%[1]s_imgSize = IMG_SIZE(%[1]s);\n", u.Path),
				fmt.Sprintf("const bool _%s_flip = false;\n", u.Path))
		}
	}
	if varying == "out" {
		always = append(always, "isf_FragNormCoord")
	}
	c.surroundAsNeeded(t, prelude, entry, always...)
}

// isfName returns the name that a header's name has in the text, in which keywords have been renamed.
func isfName(name string) string {
	if slices.Contains(laterKeywords, name) || slices.Contains(keywordsSince130, name) || name == "texture" {
		return ownPrefix + name
	}
	return name
}

// readISFPasses sets the program's passes. It returns the target of the header's last pass, if a further pass must show it.
func (c *compilation) readISFPasses(header isfHeader) (shown string) {
	for _, described := range header.Passes {
		pass := Pass{Target: isfName(described.Target), Width: "$WIDTH", Height: "$HEIGHT", Format: pixel.RGBA8}
		// Whatever is said of a target, in any pass or among the persistent buffers, holds for all passes that draw into it.
		for i, other := range slices.Concat(header.PersistentBuffers, header.Passes) {
			if described.Target == "" || cmp.Or(other.Target, other.Name) != described.Target {
				continue
			}
			pass.Width = cmp.Or(oneLine(string(other.Width)), pass.Width)
			pass.Height = cmp.Or(oneLine(string(other.Height)), pass.Height)
			pass.Persistent = pass.Persistent || other.Persistent.isTrue() || i < len(header.PersistentBuffers)
			if other.Float.isTrue() {
				pass.Format = pixel.RGBA32F
			}
		}
		c.Passes = append(c.Passes, pass)
		shown = pass.Target
	}

	if shown != "" {
		c.Passes = append(c.Passes, Pass{})
	}
	if len(c.Passes) == 1 {
		c.Passes = nil
	}
	return shown
}

// oneLine makes text fit for an annotation.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "@", " at ")), " ")
}

// isfUniforms lists what a header declares: the inputs with the pictures to filter first, the imported pictures, and the targets.
func (c *compilation) isfUniforms(header isfHeader) (uniforms []isfUniform, err error) {
	add := func(name, glslType string) *Uniform {
		uniforms = append(uniforms, isfUniform{Uniform{Path: isfName(name), Place: placeOfName(c.Files[0], name)}, glslType})
		return &uniforms[len(uniforms)-1].Uniform
	}
	has := func(name string) bool {
		return slices.ContainsFunc(header.Inputs, func(in isfInput) bool { return in.Name == name })
	}

	rank := func(in isfInput) int {
		return map[string]int{"inputImage": -3, "startImage": -2, "endImage": -1}[in.Name]
	}
	for _, in := range slices.SortedStableFunc(slices.Values(header.Inputs), func(a, b isfInput) int { return rank(a) - rank(b) }) {
		kind := strings.ToLower(in.Type)
		u := add(in.Name, isfTypes[kind])
		switch {
		case strings.HasPrefix(kind, "audio"):
			return nil, fmt.Errorf("%s: the input %s is sound (%s), which a node cannot supply", u.Place, in.Name, in.Type)
		case isfTypes[kind] == "":
			return nil, fmt.Errorf("%s: the input %s has the TYPE %q, which is none of event, bool, long, float, point2D, color and image", u.Place, in.Name, in.Type)
		case kind != "image":
			in.describeControl(u, kind)
		}
		if in.Name == "progress" && kind == "float" && has("startImage") && has("endImage") {
			u.Notes.Tags = withoutTag(u.Notes.Tags, "default")
			u.imply("bind", "rising_progress")
		}
	}
	for _, picture := range header.Imported {
		u := add(picture.Name, Sampler)
		if picture.Path == "" || strings.ContainsAny(picture.Path, "\r\n") {
			return nil, fmt.Errorf("%s: the imported picture %s needs a PATH", u.Place, picture.Name)
		}
		u.imply("default", picture.Path)
		u.imply("bind", "picture")
	}
	for i, pass := range header.Passes {
		if pass.Target != "" && !slices.ContainsFunc(header.Passes[:i], func(earlier isfPassOrPicture) bool { return earlier.Target == pass.Target }) {
			add(pass.Target, Sampler)
		}
	}

	for i, u := range uniforms {
		if !identifier.MatchString(u.Path) || slices.ContainsFunc(uniforms[:i], func(earlier isfUniform) bool { return earlier.Path == u.Path }) {
			return nil, fmt.Errorf("%s: %q is not a name in GLSL, or the header has it twice", u.Place, UsersName(u.Path))
		}
	}
	return uniforms, nil
}

// describeControl gives a uniform the annotations that say what the input says.
func (in isfInput) describeControl(u *Uniform, kind string) {
	floats := Type{Scalar: "float"}
	limits := slices.Concat(in.Min, in.Max, in.Values)
	start := slices.Clone(in.Default)
	hasRange := len(in.Min) == 1 && len(in.Max) == 1
	switch { // A float starts as it does in ISF's reference host: within its range, and without a DEFAULT in the middle of it.
	case kind == "float" && hasRange && len(start) == 1:
		start[0] = min(max(start[0], slices.Min(limits)), slices.Max(limits))
	case start != nil:
	case kind == "float" && hasRange:
		start = []float64{(in.Min[0] + in.Max[0]) / 2}
	case kind == "float":
		start = []float64{0.5}
	case in.Values != nil:
		start = in.Values[:1]
	case len(in.Min) == 1:
		start = in.Min
	default:
		start = []float64{0}
	}
	start = fitToType(start, kind)
	u.Notes.Help = oneLine(string(in.Label))

	var names []string
	countsFromZero := len(in.Values) > 0 && len(in.Labels) == len(in.Values)
	for i, label := range in.Labels[:min(len(in.Labels), len(in.Values))] {
		name := oneLine(strings.ReplaceAll(string(label), ",", " "))
		countsFromZero = countsFromZero && in.Values[i] == float64(i) && name != "" && !slices.Contains(names, name)
		names = append(names, name)
	}
	switch {
	case kind == "color":
		u.imply("color", "")
		limits = []float64{0, 1}
		if len(start) == 3 {
			start = append(start, 1)
		}
	case kind == "long" && countsFromZero:
		u.imply("menu", strings.Join(names, ", "))
	case kind == "long":
		for i := range limits {
			limits[i] = math.Trunc(limits[i])
		}
		for i, name := range names {
			u.Notes.Help += fmt.Sprintf(" %v: %s.", in.Values[i], name)
		}
		u.Notes.Help = strings.TrimSpace(u.Notes.Help)
	case kind == "float" && limits == nil:
		limits = []float64{min(start[0], 0), max(start[0], 1)}
	}

	u.imply("default", floats.format(start))
	if isfTypes[kind] != "bool" && limits != nil && slices.Min(limits) < slices.Max(limits) {
		u.imply("range", floats.format([]float64{slices.Min(limits), slices.Max(limits)}))
	}
}

// fitToType converts a default as ISF's hosts do: a long is truncated, a bool is true unless it is zero, and spare numbers are dropped.
func fitToType(numbers []float64, kind string) []float64 {
	switch kind {
	case "long":
		return []float64{math.Trunc(numbers[0])}
	case "bool", "event":
		if numbers[0] != 0 {
			return []float64{1}
		}
	case "point2d":
		return numbers[:min(len(numbers), 2)]
	case "color":
		return numbers[:min(len(numbers), 4)]
	}
	return numbers[:1]
}
