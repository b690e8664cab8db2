package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Look says how a picture's values are turned into the colours on the screen. It does not change the picture.
type Look struct {
	Channel     Channel
	AutoRange   bool    // show the picture's own range, which the caller gives in Pane.Range, in place of 0 to 1
	Offset      float64 // added after the range has been mapped, and before the exposure
	Exposure    float64 // in stops
	Gamma       float64
	Tone        Tone
	ColorMap    ColorMap
	Checker     bool // show a chequerboard through transparent pixels; otherwise alpha is ignored
	MarkInvalid bool // mark NaN and infinity
	MarkBelow   bool // mark negative values
}

// DefaultLook shows a picture as it would look in a file, except that NaN and infinity are marked.
func DefaultLook() Look { return Look{Gamma: 1, Checker: true, MarkInvalid: true} }

// ShowsNumbers reports whether the look treats the values as numbers, to which no colour conversion applies.
func (l Look) ShowsNumbers() bool {
	return l.Channel != Color || l.ColorMap != NoColorMap || l.AutoRange
}

// ColorMap gives a colour to each value of one channel, or of luma.
type ColorMap int

// The colour maps. look.glsl relies on these numbers.
const (
	NoColorMap ColorMap = iota
	FalseColor          // from blue at 0 through green to red at 1
	Heat                // from black at 0 through purple and orange to pale yellow at 1
	Signed              // from blue at -1 through white to red at 1
)

// Range is a range of values.
type Range struct{ Low, High float64 }

// Channel says which part of each pixel is shown.
type Channel int

// The channels.
const (
	Color Channel = iota
	Red
	Green
	Blue
	Alpha
	Luma
)

var channelWeights = [...][4]float64{Red: {0: 1}, Green: {1: 1}, Blue: {2: 1}, Alpha: {3: 1}, Luma: {0.2126, 0.7152, 0.0722}}

// Tone is a curve that brings bright light into the screen's range.
type Tone int

// The tone curves. look.glsl relies on these numbers.
const (
	Clipped Tone = iota
	Reinhard
	Filmic
)

// Layer is a texture, together with whether its values are linear light rather than sRGB.
type Layer struct {
	Texture *Texture
	Linear  bool
}

// recodeFrom returns the recode argument of abs_difference in values.glsl, which converts the other layer's values to
// this layer's encoding: 1 to decode sRGB, -1 to encode it, and 0 to do neither.
func (l Layer) recodeFrom(other Layer) float64 {
	return boolToFloat(l.Linear) - boolToFloat(other.Linear)
}

// Pane is a picture that is shown on a part of the window.
type Pane struct {
	Layer
	Size pixel.Size // the picture is stretched to this size before it is placed
	At   Placement
	Clip image.Rectangle
	// Unless Range is empty, its values are mapped to 0 to 1, or to -1 to 1 for the signed colour map.
	Range Range
	// Hatched says that a pixel may hold pixel.NoValue, and is then drawn as grey stripes.
	Hatched bool
	// If Reference has a texture, the pane shows the absolute difference from that texture, multiplied by Gain.
	Reference Layer
	Gain      float64
}

func boolToFloat(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// lookFeatures selects a variant of look.glsl. Each flag turns on the macro of the same name.
type lookFeatures struct {
	method                                                        paneDrawMethod
	shrunk, difference, linear, ranged, adjusted, mapped, hatched bool
}

func (f lookFeatures) macros() (lines string) {
	define := func(name string, on bool) {
		if on {
			lines += "#define " + name + "\n"
		}
	}
	define("SHRUNK", f.shrunk)
	define("DIFFERENCE", f.difference)
	define("LINEAR", f.linear)
	define("RANGED", f.ranged)
	define("ADJUSTED", f.adjusted)
	define("MAPPED", f.mapped)
	define("HATCHED", f.hatched)
	return lines
}

func (p *Painter) lookProgram(features lookFeatures) *program {
	if p.looks[features] == nil {
		const shading = " picture.glsl values.glsl look.glsl"
		files := []string{"fullscreen.vert", "picture.frag" + shading}
		if features.method == computeAndBlit {
			files = []string{"picture.comp" + shading}
		}
		p.looks[features] = &program{files: files, macros: features.macros()}
	}
	return p.looks[features]
}

// mapping returns the value that is shown as 0, and the factor for the distance from that value.
func (r Range) mapping(colors ColorMap) (zero, scale float64) {
	if r.High <= r.Low {
		return 0, 1
	}
	zero = r.Low
	switch colors {
	case NoColorMap, Heat:
	case Signed:
		zero = (r.Low + r.High) / 2
	case FalseColor: // It marks values outside the range, so rounding must not take a value there.
		margin := 0x1p-20 * max(-r.Low, r.High)
		zero -= margin
		r.High += margin
	}
	return zero, min(1/(r.High-zero), math.MaxFloat32)
}

// referenceUnit is the texture unit of the reference, while a difference is drawn.
const referenceUnit = 1

// zoom returns the number of the screen's pixels for each pixel of the texture.
func (p *Pane) zoom() float64 { return p.At.Zoom * float64(p.Size.W) / float64(p.Texture.size.W) }

// shownChannel is the look's channel. A colour map takes luma in place of colour.
func (l Look) shownChannel() Channel {
	if l.ColorMap != NoColorMap {
		return cmp.Or(l.Channel, Luma)
	}
	return l.Channel
}

func (d *paneDraw) features(method paneDrawMethod) lookFeatures {
	look := d.look
	showsDifference := d.Reference.Texture != nil
	return lookFeatures{
		method:     method,
		shrunk:     d.zoom() < 1,
		difference: showsDifference,
		linear:     d.Linear && !showsDifference,
		ranged:     d.Range != Range{} || look.Offset != 0,
		hatched:    d.Hatched,
		adjusted:   look.Exposure != 0 || look.Gamma != 1 || look.Tone != Clipped,
		mapped:     look.shownChannel() != Color,
	}
}

// useLook makes the program for a pane current, sets its uniforms, and binds the reference if there is one.
func (p *Painter) useLook(d *paneDraw, method paneDrawMethod) (*program, error) {
	pane := &d.Pane
	look := d.look
	at := pane.At
	features := d.features(method)
	shader := p.lookProgram(features)
	if err := cmp.Or(pane.Texture.token.ReadInGL(), shader.use()); err != nil {
		return nil, err
	}

	taps := min(math.Ceil(0.5/pane.zoom()), 4)
	w := channelWeights[look.shownChannel()]
	zero, scale := pane.Range.mapping(look.ColorMap)
	across := 1 / (at.Zoom * float64(pane.Size.W))
	down := 1 / (at.Zoom * float64(pane.Size.H))
	shader.set("place", across, -down, -at.X*across, (float64(d.screen.Size.H)-at.Y)*down) // a screen's rows are counted from the bottom
	shader.set("taps", taps, 1/taps, 0, 0)
	shader.set("range", zero, scale, look.Offset, 0)
	shader.set("adjust", math.Exp2(look.Exposure), 1/look.Gamma, float64(look.Tone), 0)
	shader.set("shown", boolToFloat(look.MarkInvalid), boolToFloat(look.MarkBelow), boolToFloat(look.Checker && !features.mapped), float64(look.ColorMap))
	shader.set("weights", w[0], w[1], w[2], w[3])
	if features.difference {
		shader.set("compare", pane.Gain, pane.recodeFrom(pane.Reference), 0, 0)
		gl.Uniform1i(shader.uniform("reference"), referenceUnit)
		gl.BindTextureUnit(referenceUnit, pane.Reference.Texture.name)
	}
	return shader, nil
}
