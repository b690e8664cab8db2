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
	Exposure    float64 // in stops
	Gamma       float64
	Tone        Tone
	FalseColor  bool
	Checker     bool // show a chequerboard through transparent pixels; otherwise alpha is ignored
	MarkInvalid bool // mark NaN and infinity
	MarkBelow   bool // mark negative values
}

// DefaultLook shows a picture as it would look in a file, except that NaN and infinity are marked.
func DefaultLook() Look { return Look{Gamma: 1, Checker: true, MarkInvalid: true} }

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

// lookFeatures selects a variant of look.glsl. Each field turns on the macro of the same name.
type lookFeatures struct{ shrunk, difference, linear, adjusted, mapped bool }

func (f lookFeatures) macros() (lines string) {
	define := func(name string, on bool) {
		if on {
			lines += "#define " + name + "\n"
		}
	}
	define("SHRUNK", f.shrunk)
	define("DIFFERENCE", f.difference)
	define("LINEAR", f.linear)
	define("ADJUSTED", f.adjusted)
	define("MAPPED", f.mapped)
	return lines
}

func (p *Painter) lookProgram(features lookFeatures) *program {
	if p.looks[features] == nil {
		p.looks[features] = &program{
			files:  []string{"fullscreen.vert", "picture.frag picture.glsl values.glsl look.glsl"},
			macros: features.macros(),
		}
	}
	return p.looks[features]
}

// ShowPane draws a pane over what Show has drawn on the window.
func (p *Painter) ShowPane(window pixel.Size, pane Pane, look Look) error {
	at := pane.At
	showsDifference := pane.Reference.Texture != nil
	area := at.coveredArea(pane.Size, window).Intersect(pane.Clip)
	if area.Empty() {
		return nil
	}

	if look.FalseColor {
		look.Channel = cmp.Or(look.Channel, Luma)
	}
	zoom := at.Zoom * float64(pane.Size.W) / float64(pane.Texture.size.W)
	shader := p.lookProgram(lookFeatures{
		shrunk:     zoom < 1,
		difference: showsDifference,
		linear:     pane.Linear && !showsDifference,
		adjusted:   look.Exposure != 0 || look.Gamma != 1 || look.Tone != Clipped,
		mapped:     look.Channel != Color,
	})
	if err := cmp.Or(pane.Texture.token.ReadInGL(), shader.use()); err != nil {
		return err
	}

	taps := min(math.Ceil(0.5/zoom), 4)
	w := channelWeights[look.Channel]
	across := 1 / (at.Zoom * float64(pane.Size.W))
	down := 1 / (at.Zoom * float64(pane.Size.H))
	shader.set("place", across, -down, -at.X*across, (float64(window.H)-at.Y)*down) // a window's rows are counted from the bottom
	shader.set("taps", taps, 1/taps, 0, 0)
	shader.set("adjust", math.Exp2(look.Exposure), 1/look.Gamma, float64(look.Tone), 0)
	shader.set("shown", boolToFloat(look.MarkInvalid), boolToFloat(look.MarkBelow), boolToFloat(look.Checker && look.Channel == Color), boolToFloat(look.FalseColor))
	shader.set("weights", w[0], w[1], w[2], w[3])
	if showsDifference {
		shader.set("compare", pane.Gain, pane.recodeFrom(pane.Reference), 0, 0)
		gl.Uniform1i(shader.uniform("reference"), 1)
		gl.BindTextureUnit(1, pane.Reference.Texture.name)
		defer gl.BindTextureUnit(1, 0)
	}

	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(int32(area.Min.X), int32(window.H-area.Max.Y), int32(area.Dx()), int32(area.Dy()))
	p.drawFullscreen(pane.Texture)
	return nil
}
