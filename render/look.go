package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Look is how a picture's values become the screen's. It changes no value.
type Look struct {
	Channel     Channel
	Exposure    float64 // in stops
	Gamma       float64
	Tone        Tone
	FalseColor  bool
	Checker     bool // under alpha; without it alpha is ignored
	MarkInvalid bool // NaN and infinity
	MarkBelow   bool // negatives
}

// PlainLook shows a picture as a file of it would look, but for what is not a number.
func PlainLook() Look { return Look{Gamma: 1, Checker: true, MarkInvalid: true} }

// Channel is what is shown of a pixel.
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

// The tone curves, as look.glsl numbers them.
const (
	Clipped Tone = iota
	Reinhard
	Filmic
)

// Layer is a texture, and whether its values are linear light rather than sRGB.
type Layer struct {
	Texture *Texture
	Linear  bool
}

// way is how the other layer's values become this one's kind, as values.glsl takes it.
func (l Layer) way(other Layer) float64 { return truth(l.Linear) - truth(other.Linear) }

// Pane is a picture on a part of the window.
type Pane struct {
	Layer
	Size  pixel.Size // to which it is stretched
	At    Placement
	Clip  image.Rectangle
	Minus Layer // if it has a texture, the distance from that is shown, times Gain
	Gain  float64
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// lookMacros are those of look.glsl, by bit.
var lookMacros = [...]string{"SHRUNK", "DIFFERENCE", "LINEAR", "ADJUSTED", "MAPPED"}

func (p *Painter) lookProgram(chosen [len(lookMacros)]bool) *program {
	if p.looks[chosen] == nil {
		shader := &program{files: []string{"cover.vert", "picture.frag picture.glsl values.glsl look.glsl"}}
		for i, name := range lookMacros {
			if chosen[i] {
				shader.macros += "#define " + name + "\n"
			}
		}
		p.looks[chosen] = shader
	}
	return p.looks[chosen]
}

// ShowPane draws over what Show has left on the window.
func (p *Painter) ShowPane(window pixel.Size, pane Pane, look Look) error {
	at := pane.At
	differs := pane.Minus.Texture != nil
	area := at.covers(pane.Size, window).Intersect(pane.Clip)
	if area.Empty() {
		return nil
	}
	if look.FalseColor {
		look.Channel = cmp.Or(look.Channel, Luma)
	}
	zoom := at.Zoom * float64(pane.Size.W) / float64(pane.Texture.size.W)
	adjusted := look.Exposure != 0 || look.Gamma != 1 || look.Tone != Clipped
	shader := p.lookProgram([...]bool{zoom < 1, differs, pane.Linear && !differs, adjusted, look.Channel != Color})
	if err := cmp.Or(pane.Texture.token.ReadInGL(), shader.use()); err != nil {
		return err
	}
	taps := min(math.Ceil(0.5/zoom), 4)
	w := channelWeights[look.Channel]
	across := 1 / (at.Zoom * float64(pane.Size.W))
	down := 1 / (at.Zoom * float64(pane.Size.H))
	shader.set("place", across, -down, -at.X*across, (float64(window.H)-at.Y)*down) // a window counts rows from the bottom
	shader.set("taps", taps, 1/taps, 0, 0)
	shader.set("adjust", math.Exp2(look.Exposure), 1/look.Gamma, float64(look.Tone), 0)
	shader.set("shown", truth(look.MarkInvalid), truth(look.MarkBelow), truth(look.Checker && look.Channel == Color), truth(look.FalseColor))
	shader.set("weights", w[0], w[1], w[2], w[3])
	if differs {
		shader.set("compare", pane.Gain, pane.way(pane.Minus), 0, 0)
		gl.Uniform1i(shader.uniform("reference"), 1)
		gl.BindTextureUnit(1, pane.Minus.Texture.name)
		defer gl.BindTextureUnit(1, 0)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(int32(area.Min.X), int32(window.H-area.Max.Y), int32(area.Dx()), int32(area.Dy()))
	p.cover(pane.Texture)
	return nil
}
